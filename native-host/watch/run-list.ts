import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobContext } from '../../shared/job/progress.ts';
import { DAY } from '../../shared/text/duration.ts';
import { count } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { DatedReading } from '../../shared/watch/price/reading-history.ts';
import { isAllowedTime, nextAllowedTime } from '../../shared/watch/time-windows.ts';
import { limitHeapGrowth } from '../engine-flags.ts';
import { explain } from '../files/system-error.ts';
import { checkAll } from './check-all.ts';
import { hasNameOrUrl, type ListCheckOptions, type ListedResult } from './check-listed.ts';
import { listCheckStore } from './check-store.ts';
import { type ListedWatch, type LoadedEntry, type LoadedList, loadList } from './list/list-file.ts';
import { sendOutbox } from './send-outbox.ts';
import { type WatchStore, withStore } from './store/store.ts';
import { assignIds, defaultStore, type IdentifiedList } from './store/store-index.ts';
import { discardWaiting } from './waiting-messages.ts';

export interface WatchRunOptions extends Omit<ListCheckOptions, 'store' | 'signal' | 'onLargePage'> {
  readonly list: string;
  readonly store?: string;
  warn(text: string): void;
  /** Tells of what is neither a change nor a problem. */
  note?(text: string): void;
  /** Called after each round, while the store is still locked. */
  report(results: Iterable<[ListedWatch, ListedResult]>, store: WatchStore): Promise<void>;
}

const LONG_LIST = 20_000;

/** Checks every watch once. True when all went well. */
export async function runOnce(options: WatchRunOptions, context: JobContext): Promise<boolean> {
  const list = await load(options);
  const watches = unpaused(list);
  for (const name of options.accept ?? []) watchesNamed(watches, name, options);
  const isAccepted = (listed: LoadedEntry): boolean =>
    options.accept?.some((name) => hasNameOrUrl(listed, name)) ?? false;
  const due = watches.filter((listed) => isAllowedTime(listed.watch, Date.now()) || isAccepted(listed));
  const resting = watches.length - due.length;
  if (resting > 0) options.note?.(`Left out ${count(resting, 'page')} outside the days and hours of During.`);
  return runRound(list, due, options, context);
}

/** Checks each watch at its own `Every`, or else at `intervalMs`, until stopped. The list may be edited meanwhile. */
export async function runEvery(intervalMs: number, options: WatchRunOptions, context: JobContext): Promise<void> {
  const { signal } = context;
  const dueAt = new Map<string, number>();
  let list = await load(options);
  while (!signal.aborted) {
    const began = Date.now();
    const watches = unpaused(list);
    const nextCheck = ({ positionId, watch }: LoadedEntry): number =>
      nextAllowedTime(watch, Math.max(dueAt.get(positionId) ?? 0, began));
    const due = watches.filter((listed) => nextCheck(listed) === began);
    for (const { positionId, watch } of due) dueAt.set(positionId, began + (watch.intervalMs ?? intervalMs));
    if (due.length > 0)
      await runRound(list, due, { ...options, intervalMs }, context).catch((error) => options.warn(explain(error)));
    const next = watches.reduce((soonest, listed) => Math.min(soonest, nextCheck(listed)), began + intervalMs);
    await sleep(Math.max(0, Math.min(next - Date.now(), DAY)), undefined, { signal }).catch(() => undefined);
    try {
      list = await loadList(options.list);
    } catch (error) {
      options.warn(`${explain(error)} The list is used as it was before.`);
    }
  }
}

/** Discards a list's waiting alerts, and returns their number. */
export async function discardAlerts(options: WatchRunOptions): Promise<number> {
  const list = await load(options);
  return withStoreOf(list, options, (store, identified) => discardWaiting(store.outbox, identified, options.warn));
}

/** The stored history of one watch's number, oldest first. */
export async function readingsOf(name: string, options: WatchRunOptions): Promise<readonly DatedReading[]> {
  const list = await load(options);
  return withStoreOf(list, options, async (store, { watches }) => {
    const [listed, ...others] = watchesNamed(watches, name, options);
    if (others.length > 0)
      throw new Trouble('ambiguous', `Several watches answer to "${name}". Give each its own Name.`);
    const { readings } = store.record(listed.id);
    if (readings.length > 0) return readings;
    throw new Trouble('no-number', `No number has been read for "${name}" yet. Give it Track = price, and check it.`);
  });
}

function watchesNamed<Entry extends LoadedEntry>(
  watches: readonly Entry[],
  name: string,
  { list }: WatchRunOptions,
): [Entry, ...Entry[]] {
  const [first, ...others] = watches.filter((listed) => hasNameOrUrl(listed, name));
  if (!first) throw new Trouble('no-watch', `No watch in ${list} has the name or address "${name}".`);
  return [first, ...others];
}

async function load({ list: file, warn }: WatchRunOptions): Promise<LoadedList> {
  const list = await loadList(file);
  for (const warning of list.warnings) warn(warning);
  if (list.entries.length > LONG_LIST) limitHeapGrowth();
  return list;
}

function unpaused({ entries }: LoadedList): LoadedEntry[] {
  return entries.filter(({ watch }) => !watch.paused);
}

async function withStoreOf<Result>(
  list: LoadedList,
  options: WatchRunOptions,
  work: (store: WatchStore, identified: IdentifiedList) => Promise<Result>,
): Promise<Result> {
  const folder = options.store === undefined ? await defaultStore(list) : resolve(options.store);
  return withStore(folder, async (store) => work(store, await assignIds(list, store)));
}

function runRound(
  list: LoadedList,
  due: readonly LoadedEntry[],
  options: WatchRunOptions,
  context: JobContext,
): Promise<boolean> {
  const { signal } = context;
  return withStoreOf(list, options, async (store, identified) => {
    const isDue = new Set(due);
    const watches = identified.watches.filter((listed) => isDue.has(listed));
    const checked = await checkAll(watches, { ...options, store: listCheckStore(store), signal }, context);
    const left = watches.length - checked.length;
    const problems = left > 0 ? [`Stopped with ${count(left, 'page')} still to check.`] : [];
    problems.push(...(await sendOutbox(store.outbox, identified, signal, options.warn)));
    for (const problem of problems) options.warn(problem);
    await options.report(checked, store);
    return problems.length === 0 && checked.every(([, { status }]) => status !== 'failed');
  });
}
