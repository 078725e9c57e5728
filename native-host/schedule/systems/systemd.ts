import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { succeeds } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Scheduler, SchedulerContext } from './scheduler.ts';

const [SERVICE, TIMER] = ['sitewake.service', 'sitewake.timer'];

const TIMER_UNIT = `[Unit]
Description=Sitewake's watches and jobs

[Timer]
OnCalendar=minutely
AccuracySec=5s

[Install]
WantedBy=timers.target
`;

function serviceUnit(script: string): string {
  // Even in quotes, % starts a specifier and $ a variable.
  const quoted = script.replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&');
  return `[Unit]
Description=Sitewake's watches and jobs

[Service]
Type=oneshot
ExecStart=/bin/sh "${quoted}"
# sendmail may deliver after the run has ended.
KillMode=process
# Keeps each minute's start and end out of the journal.
LogLevelMax=notice
SyslogLevel=notice
`;
}

function unitFile(name: string, { env, home }: SchedulerContext): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'systemd/user', name);
}

const systemctl = ({ run }: SchedulerContext, ...args: string[]): Promise<string> =>
  run('systemctl', ['--user', ...args]);

export function hasUserManager(context: SchedulerContext): Promise<boolean> {
  return succeeds(systemctl(context, 'show', '--property=Version'));
}

/** Whether the user's timers go on after a logout. */
export async function lingers({ run, user }: SchedulerContext): Promise<boolean> {
  const answer = await run('loginctl', ['show-user', String(user.uid), '--property=Linger']).catch(() => '');
  return answer.trim() === 'Linger=yes';
}

export const systemd: Scheduler = {
  title: 'a systemd user timer',
  async register(context): Promise<void> {
    await writeAtomically(unitFile(SERVICE, context), serviceUnit(context.script));
    await writeAtomically(unitFile(TIMER, context), TIMER_UNIT);
    await systemctl(context, 'daemon-reload');
    await systemctl(context, 'enable', '--now', TIMER);
  },
  async unregister(context): Promise<void> {
    // These fail where the units are unknown or no manager runs. Without their files, none will start them.
    await succeeds(systemctl(context, 'disable', '--now', TIMER));
    await succeeds(systemctl(context, 'stop', SERVICE));
    for (const name of [join('timers.target.wants', TIMER), TIMER, SERVICE])
      await rm(unitFile(name, context), { force: true });
    await succeeds(systemctl(context, 'daemon-reload'));
  },
  isRegistered: async (context) =>
    (await succeeds(systemctl(context, 'is-enabled', TIMER))) && succeeds(systemctl(context, 'is-active', TIMER)),
  caveat: async (context) =>
    (await lingers(context)) ? undefined : 'It runs while you are logged in. "loginctl enable-linger" lifts that.',
};
