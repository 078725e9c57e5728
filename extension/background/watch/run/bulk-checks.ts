import { pause } from '../../../../shared/pause.ts';
import { Trouble } from '../../../../shared/trouble.ts';
import { withKeepAlive } from '../../core/alarm.ts';
import { checkQueued, type QueuedCheck } from './check.ts';

interface BulkTally {
  done: number;
  changed: number;
  failed: number;
}

interface BulkRun {
  readonly tally: BulkTally;
  readonly stop: AbortController;
  /** Stop does not wait for the checks under way, whose site may be stalling. */
  readonly ending: Promise<'finished' | 'stopped'>;
}

const PROGRESS_MS = 250;
const runs = new Map<string, BulkRun>();

/** Gives the id of the run. A message for each check would cost a third as much as its fetch. */
export function startChecks(watches: readonly QueuedCheck[]): string {
  const [id, tally, stop] = [crypto.randomUUID(), { done: 0, changed: 0, failed: 0 }, new AbortController()];
  async function check(watch: QueuedCheck): Promise<void> {
    const status = await checkQueued(watch, stop.signal);
    if (stop.signal.aborted) return;
    if (status === 'changed' || status === 'failed') tally[status]++;
    tally.done++;
  }
  const ending: BulkRun['ending'] = new Promise((resolve, reject) => {
    stop.signal.addEventListener('abort', () => resolve('stopped'));
    withKeepAlive(() => Promise.all(watches.map(check))).then(() => resolve('finished'), reject);
  });
  ending.catch(() => stop.abort());
  runs.set(id, { tally, stop, ending });
  return id;
}

/** Answers after a moment, or as soon as the run ends. Chromium ends a background that takes minutes over one call. */
export async function awaitChecks(id: string): Promise<BulkTally & { ending?: Awaited<BulkRun['ending']> }> {
  const run = runs.get(id);
  if (!run) throw new Trouble('interrupted', 'The browser stopped Sitewake before all pages were checked. Try again.');
  const ending = await Promise.race([run.ending, pause(PROGRESS_MS)]);
  if (ending) runs.delete(id);
  return { ...run.tally, ending };
}

export function stopChecks(id: string): void {
  runs.get(id)?.stop.abort();
}
