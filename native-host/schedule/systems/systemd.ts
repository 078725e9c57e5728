import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { succeeds } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Scheduler, SchedulerSetting } from './scheduler.ts';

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

function unitFile(name: string, { env, home }: SchedulerSetting): string {
  return join(env.XDG_CONFIG_HOME || join(home, '.config'), 'systemd/user', name);
}

const systemctl = ({ run }: SchedulerSetting, ...args: string[]): Promise<string> =>
  run('systemctl', ['--user', ...args]);

export function hasUserManager(setting: SchedulerSetting): Promise<boolean> {
  return succeeds(systemctl(setting, 'show', '--property=Version'));
}

/** Whether the user's timers go on after a logout. */
export async function lingers({ run, user }: SchedulerSetting): Promise<boolean> {
  const answer = await run('loginctl', ['show-user', String(user.uid), '--property=Linger']).catch(() => '');
  return answer.trim() === 'Linger=yes';
}

export const systemd: Scheduler = {
  title: 'a systemd user timer',
  async register(setting): Promise<void> {
    await writeAtomically(unitFile(SERVICE, setting), serviceUnit(setting.script));
    await writeAtomically(unitFile(TIMER, setting), TIMER_UNIT);
    await systemctl(setting, 'daemon-reload');
    await systemctl(setting, 'enable', '--now', TIMER);
  },
  async unregister(setting): Promise<void> {
    // These fail where the units are unknown or no manager runs. Without their files, none will start them.
    await succeeds(systemctl(setting, 'disable', '--now', TIMER));
    await succeeds(systemctl(setting, 'stop', SERVICE));
    for (const name of [join('timers.target.wants', TIMER), TIMER, SERVICE])
      await rm(unitFile(name, setting), { force: true });
    await succeeds(systemctl(setting, 'daemon-reload'));
  },
  isRegistered: async (setting) =>
    (await succeeds(systemctl(setting, 'is-enabled', TIMER))) && succeeds(systemctl(setting, 'is-active', TIMER)),
  caveat: async (setting) =>
    (await lingers(setting)) ? undefined : 'It runs while you are logged in. "loginctl enable-linger" lifts that.',
};
