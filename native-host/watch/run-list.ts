import { setTimeout as sleep } from 'node:timers/promises';
import type { JobContext } from '../../shared/job/progress.ts';
import { DAY } from '../../shared/text/duration.ts';
import { count } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { warn } from '../cli/print.ts';
import { explain } from '../files/system-error.ts';
import { checkAll } from './check-all.ts';
import { isCalled } from './check-listed.ts';
import { type Listed, loadList } from './list-file.ts';
import { type ReportOptions, report } from './report.ts';
import { sendOutbox } from './send-outbox.ts';
import { withStore } from './store.ts';

export interface RunOptions extends ReportOptions {
  readonly list: string;
  readonly store: string;
  readonly intervalMs?: number;
  readonly retry?: boolean;
  readonly accept?: readonly string[];
}

const LONG_LIST = 20_000;

/** Checks every watch once. True when all went well. */
export async function runOnce(options: RunOptions, context: JobContext): Promise<boolean> {
  const watches = await load(options.list);
  const unknown = options.accept?.find((name) => !watches.some((listed) => isCalled(listed, name)));
  if (unknown) throw new Trouble('no-watch', `No watch in ${options.list} has the name or address "${unknown}".`);
  return round(watches, options, context);
}

/** Checks each watch at its own `Every`, or else at `intervalMs`, until stopped. The list may be edited meanwhile. */
export async function runEvery(intervalMs: number, options: RunOptions, context: JobContext): Promise<void> {
  const { signal } = context;
  const dueAt = new Map<string, number>();
  let watches = await load(options.list);
  while (!signal.aborted) {
    const began = Date.now();
    const due = watches.filter(({ id }) => (dueAt.get(id) ?? 0) <= began);
    for (const { id, watch } of due) dueAt.set(id, began + (watch.intervalMs ?? intervalMs));
    if (due.length > 0) await round(due, { ...options, intervalMs }, context).catch((error) => warn(explain(error)));
    const next = watches.reduce((soonest, { id }) => Math.min(soonest, dueAt.get(id) ?? 0), began + intervalMs);
    await sleep(Math.max(0, Math.min(next - Date.now(), DAY)), undefined, { signal }).catch(() => undefined);
    try {
      ({ watches } = await loadList(options.list));
    } catch (error) {
      warn(`${explain(error)} The list is used as it was before.`);
    }
  }
}

async function load(list: string): Promise<Listed[]> {
  const { watches, warnings } = await loadList(list);
  for (const warning of warnings) warn(warning);
  // Left to itself, the heap grows to several times a long list before it is collected.
  if (watches.length > LONG_LIST) (await import('node:v8')).setFlagsFromString('--heap-growing-percent=30');
  return watches;
}

function round(watches: readonly Listed[], options: RunOptions, context: JobContext): Promise<boolean> {
  const { signal } = context;
  return withStore(options.store, async (store) => {
    const results = await checkAll(watches, { ...options, store, signal }, context);
    const checked = watches.flatMap((listed) => {
      const result = results.get(listed);
      return result ? [[listed, result] satisfies [unknown, unknown]] : [];
    });
    const left = watches.length - checked.length;
    const problems = left > 0 ? [`Stopped with ${count(left, 'page')} still to check.`] : [];
    const feeds = new Set(watches.flatMap(({ watch }) => watch.delivery?.feed ?? []));
    problems.push(...(await sendOutbox(store.outbox, feeds, signal)));
    for (const problem of problems) warn(problem);
    await report(checked, store, options);
    return problems.length === 0 && checked.every(([, { status }]) => status !== 'failed');
  });
}
