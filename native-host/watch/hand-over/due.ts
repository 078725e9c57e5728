import { MINUTE, SECOND } from '../../../shared/text/duration.ts';
import { DEFAULT_INTERVAL_MS, nextCheckAt, pausesWatch } from '../../../shared/watch/state.ts';
import { isAllowedTime } from '../../../shared/watch/time-windows.ts';
import type { HandOverRecord } from './record.ts';

/** Half of the time between two runs. */
const SLACK_MS = 30 * SECOND;
const RETRY_TRIAL_MS = 5 * MINUTE;

export function isCheckDue({ standing, copy, reports }: HandOverRecord, now: number): boolean {
  if (standing?.agreement !== 'agrees' || !copy || !isAllowedTime(copy.watch, now)) return false;
  const { state, watch } = copy;
  if (pausesWatch(state)) return false;
  const dueAt = nextCheckAt(state, Math.max(watch.intervalMs ?? DEFAULT_INTERVAL_MS, MINUTE));
  // An open browser goes first. One that collects nothing is closed, and then the nearest run takes the check.
  const slack = reports.length === 0 ? SLACK_MS : -SLACK_MS;
  const isClockSetBack = (state.checkedAt ?? 0) > now + MINUTE;
  return isClockSetBack || now >= Math.max(dueAt + slack, state.failure?.retryAt ?? 0);
}

export function isTrialDue({ standing, copy }: HandOverRecord, now: number): boolean {
  if (standing?.agreement !== 'untried' || !copy || !isAllowedTime(copy.watch, now)) return false;
  if (now < (copy.state.failure?.retryAt ?? 0)) return false;
  return now - (standing.triedAt ?? 0) >= Math.max(copy.watch.intervalMs ?? 0, RETRY_TRIAL_MS);
}

export function hasMessagesDue({ copy, reports }: HandOverRecord, now: number): boolean {
  return (
    !!copy &&
    reports.some(({ report, isCollected }) => !isCollected && report.messages.some(({ dueAt }) => dueAt <= now))
  );
}
