import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { JobContext } from '../../shared/job/progress.ts';
import { LIMITS } from '../../shared/limits.ts';
import { isWebUrl } from '../../shared/net/address.ts';
import type { Fetcher, Login } from '../../shared/net/fetcher.ts';
import { checkTargetFetchedOrDrawn, isSignInRefused } from '../../shared/pluck/check/check-drawn.ts';
import { type ConfigStanza, recipeLines } from '../../shared/pluck/config.ts';
import { paced } from '../../shared/pluck/paced.ts';
import { describeRepair, type PluckResult, type Repair } from '../../shared/pluck/result.ts';
import type { Renderer } from '../../shared/render/render-page.ts';
import { withSecrets } from '../../shared/render/steps/step.ts';
import { count } from '../../shared/text/format.ts';
import { openBrowser } from '../browser/browser.ts';
import { withLock } from '../files/lock.ts';
import { explain } from '../files/system-error.ts';
import { openHttpClient } from '../http/client.ts';
import { hostMatcher } from '../regex/matcher.ts';
import { openStore, type PluckStore } from './store.ts';

export interface RefreshOptions {
  readonly config: string;
  readonly store: string;
  readonly proxy?: string;
  readonly obey: boolean;
  readonly accept?: boolean;
  /** For every target, from `--render`. */
  readonly rendered?: boolean;
  /** The targets were named, so a sign-in that was refused is tried again. */
  readonly isAsked?: boolean;
  readonly login: Partial<Login>;
  readonly debug: number;
}

export interface Refreshed {
  readonly results: Map<string, PluckResult>;
  readonly failed: number;
}

const FILES_AT_ONCE = 32;
const NOT_TRIED_AGAIN =
  ' So that the account is not locked, it is tried again only when you name it or correct its steps.';

function loginFor(own: Partial<Login>, fallback: Partial<Login>): Login | undefined {
  const user = own.user ?? fallback.user;
  if (user === undefined) return undefined;
  return { user, password: own.password ?? fallback.password ?? '', inherited: own.password === undefined };
}

const proposeRepair: typeof import('../../shared/pluck/learn/repair.ts').proposeRepair = async (...given) =>
  (await import('../../shared/pluck/learn/repair.ts')).proposeRepair(...given);

function repairAdvice(repair: Repair | undefined): string {
  if (!repair) return '';
  return ` ${describeRepair(repair)} To repair it, put this in place of its regex or selector and their fields:\n${recipeLines(repair.recipe).trimEnd()}`;
}

/** Stage 1. Each target is stored as soon as it is done, and none can hold up another. */
export async function refresh(
  stanzas: readonly ConfigStanza[],
  options: RefreshOptions,
  { signal, emit }: JobContext,
): Promise<Refreshed> {
  const { config, store, proxy, obey, debug } = options;
  function log(level: number, text: string): undefined {
    if (debug >= level) emit({ kind: 'log', level: 'warning', text });
  }
  const wire = debug >= 3 ? (line: string): undefined => log(3, line) : undefined;
  const client = openHttpClient({ proxy, forgetCookies: true, wire });
  const browser = openBrowser();
  const anyScheme: Fetcher = async (request) =>
    isWebUrl(request.url) ? client.fetch(request) : (await import('./ftp-fetcher.ts')).ftpFetcher(request);
  // One page is worked on in each turn of the event loop, so that no reply waits behind many.
  const oneByOne = pLimit(1);
  const fetcher = paced(anyScheme, { obey, signal, yieldTurn: () => oneByOne(() => setImmediate()) });
  const renderer: Renderer = async (request, steps) => {
    // The limiter knows what robots.txt allows.
    if (obey) (await fetcher(request)).discard();
    const { rendererWith } = await import('../../shared/render/renderer.ts');
    // A form may put a password into an address, so the requests of steps are not logged.
    const driver = browser.driver({ proxy, wire: steps?.length ? undefined : wire }, signal);
    return rendererWith(driver, fetcher)(request, steps);
  };
  const tools = {
    renderer,
    match: hostMatcher,
    treeReaders: () => import('../../shared/pluck/check/tree-readers.ts'),
    proposeRepair,
    now: Date.now,
    accept: options.accept,
    signal,
  };
  const [reading, writing] = [pLimit(FILES_AT_ONCE), pLimit(FILES_AT_ONCE)];
  const results = new Map<string, PluckResult>();
  let [done, failed] = [0, 0];

  async function refreshOne(stanza: ConfigStanza, entryOf: PluckStore): Promise<void> {
    const { target, login, line } = stanza;
    const { name } = target;
    let problem: string | undefined;
    try {
      const entry = await reading(() => entryOf(stanza));
      if (entry.warning) log(0, `${name}: ${entry.warning}`);
      const earlier = entry.result;
      const steps = withSecrets(stanza.steps, stanza.stepSecrets);
      const result =
        earlier && !options.isAsked && isSignInRefused(earlier, steps)
          ? earlier
          : await checkTargetFetchedOrDrawn(target, earlier, {
              ...tools,
              fetcher: (request) => fetcher({ ...request, namedUrl: target.url }),
              login: loginFor(login, options.login),
              rendered: isWebUrl(target.url) ? (options.rendered ?? stanza.rendered) : false,
              steps,
            });
      results.set(name, result);
      const { failure, items, fields } = result;
      const where = /regex|selector|match/.test(failure?.code ?? '') ? ` (${config}, line ${line})` : '';
      const stay = items.length > 0 ? ' Its last items stay.' : '';
      const advice = failure?.isJudged ? ' If this is the page now, run again with --accept and its name.' : '';
      const refused = failure?.refusedSteps ? NOT_TRIED_AGAIN : '';
      problem =
        failure && `${name}${where}: ${failure.message}${stay}${advice}${refused}${repairAdvice(failure.repair)}`;
      if (!failure)
        log(
          1,
          `${name}: ${count(items.length, 'item')}, ${result.updated === earlier?.updated ? 'unchanged' : 'updated'}`,
        );
      for (const { values } of debug >= 2 && !failure ? items : []) {
        log(2, `  ${fields.map((field, index) => `${field}=${values[index]}`).join('  ')}`);
      }
      await writing(() => entry.write(result));
    } catch (error) {
      problem = `${name}: ${signal.aborted ? 'stopped.' : explain(error)}`;
    }
    if (problem) failed++;
    if (problem && !signal.aborted) emit({ kind: 'log', level: 'error', text: problem });
    emit({ kind: 'progress', done: ++done, total: stanzas.length, bytes: 0, current: name });
  }

  async function refreshAll(): Promise<void> {
    const entryOf = await openStore(options);
    await Promise.all(stanzas.map((stanza) => refreshOne(stanza, entryOf)));
  }

  try {
    await withLock(join(store, '.lock'), `The store ${store}`, refreshAll, { waitMs: LIMITS.silenceMs });
  } finally {
    client.close();
    await browser.close();
  }
  return { results, failed };
}
