import { createContext, Script } from 'node:vm';
import { findMatches, MATCH_MS, type Matcher, runawayRegex } from '../../shared/regex/matcher.ts';
import { codeOf } from '../../shared/trouble.ts';

const context = createContext();
const script = new Script('work()');

/** A script's timeout is the one thing in Node that interrupts a match without the cost of a thread. */
export const hostMatcher: Matcher = async (pattern, text) => {
  context.work = () => findMatches(pattern, text);
  try {
    return script.runInContext(context, { timeout: MATCH_MS });
  } catch (error) {
    throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? runawayRegex() : error;
  }
};
