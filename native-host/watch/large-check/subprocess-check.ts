import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import { Pacing } from '../../../shared/crawl/pacing.ts';
import type { Snapshot } from '../../../shared/html/snapshot.ts';
import { formatDuration, MINUTE } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { FetchedPage } from '../../../shared/watch/check/fetch-page.ts';
import type { ListCheckOptions, ListedResult } from '../check-listed.ts';
import type { CheckStore, WatchToCheck } from '../check-store.ts';

/** What the other process needs to carry on with a check whose page has arrived. */
export interface LargeCheck {
  readonly listed: WatchToCheck;
  readonly options: Omit<ListCheckOptions, 'store' | 'signal' | 'onLargePage'>;
  readonly store: Omit<CheckStore, 'open'>;
  readonly snapshot: Snapshot;
  readonly validators: FetchedPage['validators'];
  readonly requests?: FetchedPage['requests'];
}

const MAX_HEAP_MB = 3072;
const MAX_MS = 3 * MINUTE;
const ADVICE = 'Watch a smaller page, or remove its regions and conditions, which need all of it to be read.';

/** Each process may take gigabytes, so few run at once. */
const pacing = new Pacing({ connections: 2, overall: 2 });

/** Finishes a check in a process of its own. Throws a Trouble when that runs out of memory or time. */
export async function checkInSubprocess(check: LargeCheck, signal: AbortSignal): Promise<ListedResult> {
  const slot = await pacing.acquire('');
  try {
    const heapMb = Math.min(MAX_HEAP_MB, Math.floor(getHeapStatistics().heap_size_limit / 2 ** 20));
    const child = fork(join(__dirname, 'large-check.js'), {
      execArgv: [`--max-old-space-size=${heapMb}`],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      signal,
      timeout: MAX_MS,
      killSignal: 'SIGKILL',
    });
    let result: ListedResult | undefined;
    child.once('message', (message) => {
      result = message as ListedResult;
    });
    // A process that dies before it has read this is reported below.
    child.send(check, () => undefined);
    await once(child, 'close');
    if (result) return result;
    if (child.killed)
      throw new Trouble('too-slow', `Comparing this page took more than ${formatDuration(MAX_MS)}. ${ADVICE}`);
    throw new Trouble('too-large', `Comparing this page stopped short, most likely for lack of memory. ${ADVICE}`);
  } finally {
    slot.end();
  }
}
