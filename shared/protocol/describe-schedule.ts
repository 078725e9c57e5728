import { formatRelative } from '../text/duration.ts';
import { count } from '../text/format.ts';
import type { ScheduleStatus } from './areas/schedule.ts';

export function describeLastRun({ lastRunAt }: ScheduleStatus, now: number): string {
  return lastRunAt === undefined ? 'It has not run yet.' : `It last ran ${formatRelative(lastRunAt, now)}.`;
}

export function describeHandOver({ agrees, untried, differs }: ScheduleStatus['watches']): string {
  const watches = (amount: number): string => count(amount, 'watch', 'watches');
  const parts = [
    agrees > 0 && `${watches(agrees)} ${agrees === 1 ? 'is' : 'are'} checked with the browser closed.`,
    untried > 0 && `${watches(untried)} ${untried === 1 ? 'is' : 'are'} being handed over.`,
    differs > 0 && `${watches(differs)} ${differs === 1 ? 'waits' : 'wait'} for the browser.`,
  ];
  return parts.filter(Boolean).join(' ') || 'No watch has been handed over yet.';
}
