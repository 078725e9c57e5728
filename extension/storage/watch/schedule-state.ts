import browser from 'webextension-polyfill';

const SCHEDULE = 'schedule';

/** Outside the database, because it must not come back with a backup. */
interface ScheduleState {
  /** The host may have some of this browser's watches, so it is asked before each check. */
  readonly isActive?: boolean;
  readonly askedAt?: number;
}

/** Every check asks for it, and only the background writes it. */
let known: ScheduleState | undefined;

export async function loadScheduleState(): Promise<ScheduleState> {
  return (await browser.storage.local.get(SCHEDULE))[SCHEDULE] ?? {};
}

/** For the background only. In a page, the remembered state would not follow the background's changes. */
export async function readScheduleState(): Promise<ScheduleState> {
  if (known) return known;
  const stored = await loadScheduleState();
  known ??= stored;
  return known;
}

export function changeScheduleState(change: ScheduleState): Promise<void> {
  return navigator.locks.request(SCHEDULE, async () => {
    const state = { ...(await readScheduleState()), ...change };
    await browser.storage.local.set({ [SCHEDULE]: state });
    known = state;
  });
}
