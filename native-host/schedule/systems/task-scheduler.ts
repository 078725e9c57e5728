import { rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { escapeHtml } from '../../../shared/text/escape.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { succeeds } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { Scheduler, SchedulerContext } from './scheduler.ts';

/** All users of a computer share one list of tasks. */
const nameOf = ({ user }: SchedulerContext): string => `Sitewake for ${user.name}`;

/**
 * conhost runs the script without a window. The script's folder is only the working directory, so cmd never parses it.
 * By default a task would not run on battery, and would be ended after three days.
 */
function taskDefinition(script: string): string {
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Sitewake's watches and jobs</Description></RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
      <Repetition><Interval>PT1M</Interval></Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="User"><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>%SystemRoot%\\System32\\conhost.exe</Command>
      <Arguments>--headless %SystemRoot%\\System32\\cmd.exe /d /c .\\${basename(script)}</Arguments>
      <WorkingDirectory>${escapeHtml(dirname(script))}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`;
}

/** Task Scheduler replaces `%NAME%` by a variable of that name, and has no way to escape it. */
function refuseVariables({ script, env }: SchedulerContext): void {
  const name = Object.keys(env).find((each) => script.toUpperCase().includes(`%${each.toUpperCase()}%`));
  if (name) throw new Trouble('no-scheduler', `Task Scheduler would take the %${name}% in ${script} for a variable.`);
}

const isRegistered = (context: SchedulerContext): Promise<boolean> =>
  succeeds(context.run('schtasks', ['/Query', '/TN', nameOf(context)]));

export const taskScheduler: Scheduler = {
  title: 'Task Scheduler',
  async register(context): Promise<void> {
    refuseVariables(context);
    const file = join(dirname(context.script), 'task.xml');
    await writeAtomically(file, Buffer.from(`\ufeff${taskDefinition(context.script)}`, 'utf16le'));
    await context.run('schtasks', ['/Create', '/TN', nameOf(context), '/XML', file, '/F']).finally(() => rm(file));
  },
  async unregister(context): Promise<void> {
    if (await isRegistered(context)) await context.run('schtasks', ['/Delete', '/TN', nameOf(context), '/F']);
  },
  isRegistered,
  caveat: async () => 'It runs while you are signed in.',
};
