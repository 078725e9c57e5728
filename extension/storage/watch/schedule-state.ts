import browser from 'webextension-polyfill';

const SCHEDULE = 'schedule';

/** Outside the database, because it must not come back with a backup. */
interface ScheduleState {
  /** The host may have some of this browser's watches, so it is asked before each check. */
  readonly isActive?: boolean;
  readonly askedAt?: number;
}

export async function readScheduleState(): Promise<ScheduleState> {
  return ((await browser.storage.local.get(SCHEDULE))[SCHEDULE] ?? {}) as ScheduleState;
}

export function changeScheduleState(change: ScheduleState): Promise<void> {
  return navigator.locks.request(SCHEDULE, async () => {
    await browser.storage.local.set({ [SCHEDULE]: { ...(await readScheduleState()), ...change } });
  });
}
