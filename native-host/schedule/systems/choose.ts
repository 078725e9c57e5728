import { cron, isCronRunning } from './cron.ts';
import { launchd } from './launchd.ts';
import type { Scheduler, SchedulerContext } from './scheduler.ts';
import { hasUserManager, lingers, systemd } from './systemd.ts';
import { taskScheduler } from './task-scheduler.ts';

export const SCHEDULER_NAMES = ['systemd', 'cron', 'launchd', 'task-scheduler'] as const;
type SchedulerName = (typeof SCHEDULER_NAMES)[number];

export const SCHEDULERS: Readonly<Record<SchedulerName, Scheduler>> = {
  systemd,
  cron,
  launchd,
  'task-scheduler': taskScheduler,
};

/** The schedulers to try, the best first. A user's timers stop at logout unless they linger, while cron goes on. */
export async function schedulersFor(
  platform: NodeJS.Platform,
  context: SchedulerContext,
  cronRuns: () => Promise<boolean> = isCronRunning,
): Promise<SchedulerName[]> {
  if (platform === 'darwin') return ['launchd'];
  if (platform === 'win32') return ['task-scheduler'];
  if (!(await hasUserManager(context))) return ['cron'];
  return !(await lingers(context)) && (await cronRuns()) ? ['cron', 'systemd'] : ['systemd', 'cron'];
}
