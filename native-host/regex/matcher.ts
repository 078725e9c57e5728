import { createContext, Script } from 'node:vm';
import { findMatches, MATCH_MS, type RegexMatcher, runawayRegex } from '../../shared/regex/matcher.ts';
import { codeOf } from '../../shared/trouble.ts';

/** Each timeout starts a thread, which costs more than most matches. So those that begin within this time share one. */
const SHARED_MS = 20;
/** How long the first match waits for others to join its batch. */
const GATHER_MS = 10;

const context = createContext();
const script = new Script('work()');
const waiting: { run(): void; fail(error: unknown): void }[] = [];

function runWaiting(): void {
  const until = performance.now() + SHARED_MS;
  context.work = (): void => {
    do {
      waiting[0]?.run();
      waiting.shift();
    } while (waiting.length > 0 && performance.now() < until);
  };
  try {
    script.runInContext(context, { timeout: MATCH_MS });
  } catch (error) {
    waiting.shift()?.fail(codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? runawayRegex() : error);
  }
  if (waiting.length > 0) setImmediate(runWaiting);
}

/** A script's timeout is the one thing in Node that interrupts a match in place. */
export const hostMatcher: RegexMatcher = (pattern, text) =>
  new Promise((resolve, fail) => {
    if (waiting.push({ run: () => resolve(findMatches(pattern, text)), fail }) === 1) setTimeout(runWaiting, GATHER_MS);
  });
