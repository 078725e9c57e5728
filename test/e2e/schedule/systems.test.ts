import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SCHEDULERS, schedulersFor } from '../../../native-host/schedule/systems/choose.ts';
import { filesIn } from '../../support/folders.ts';
import { need } from '../../support/prerequisites.js';
import { scratch } from '../../support/scratch.ts';

const AWKWARD = `Zoë's "50%h" $HOME & <co>\\n`;

/** A system whose programs are only noted. `answer` gives their output, or throws. */
function system(answer = (_call: string, _args: string[]) => '', name = 'sitewake-schedule') {
  const home = scratch();
  const calls: string[] = [];
  async function run(program: string, args: string[]) {
    calls.push([program, ...args].join(' '));
    return answer(calls.at(-1), args);
  }
  return { calls, home, script: join(home, AWKWARD, name), user: { uid: 501, name: 'Zoë B' }, env: {}, run };
}

const refuse = (text = 'refused'): never => {
  throw new Error(text);
};

function python(code: string, input: Buffer) {
  need('python3');
  const imports = 'import json, plistlib, sys, xml.etree.ElementTree as tree; data = sys.stdin.buffer.read()';
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', `${imports}; print(json.dumps(${code}))`], { input }));
}

test.each([
  ['no systemd', { manager: false, linger: 'no', cron: true }, ['cron']],
  ['timers that stop at logout, and cron', { manager: true, linger: 'no', cron: true }, ['cron', 'systemd']],
  ['timers that linger', { manager: true, linger: 'yes', cron: true }, ['systemd', 'cron']],
  ['no running cron', { manager: true, linger: 'no', cron: false }, ['systemd', 'cron']],
])('Linux with %s takes the scheduler that goes on longest', async (_, { manager, linger, cron }, expected) => {
  const setting = system((call) => (call.startsWith('loginctl') ? `Linger=${linger}\n` : manager ? '' : refuse()));
  expect(await schedulersFor('linux', setting, async () => cron)).toEqual(expected);
});

test('systemd gets a timer, and a service whose path it takes literally', async () => {
  const setting = system();
  await SCHEDULERS.systemd.register(setting);
  const units = join(setting.home, '.config/systemd/user');
  expect(readFileSync(join(units, 'sitewake.service'), 'utf8')).toContain(
    `\nExecStart=/bin/sh "${setting.home}/Zoë's \\"50%%h\\" $$HOME & <co>\\\\n/sitewake-schedule"\n`,
  );
  expect(readFileSync(join(units, 'sitewake.timer'), 'utf8')).toMatch(/OnCalendar=minutely.*WantedBy=timers.target/s);
  await SCHEDULERS.systemd.unregister(setting);
  expect(filesIn(setting.home)).toEqual({});
  expect(setting.calls.map((call) => call.replace('systemctl --user ', ''))).toEqual([
    'daemon-reload',
    'enable --now sitewake.timer',
    'disable --now sitewake.timer',
    'stop sitewake.service',
    'daemon-reload',
  ]);
});

test('launchd gets an agent, which is loaded once and unloaded again', async () => {
  let isLoaded = false;
  const setting = system((_, [verb]) => {
    if (verb.startsWith('boot')) isLoaded = verb === 'bootstrap';
    return verb === 'print' && !isLoaded ? refuse() : '';
  });
  const file = join(setting.home, 'Library/LaunchAgents/sitewake.schedule.plist');
  await SCHEDULERS.launchd.register(setting);
  await SCHEDULERS.launchd.register(setting);
  expect(python('plistlib.loads(data)', readFileSync(file))).toEqual({
    Label: 'sitewake.schedule',
    ProgramArguments: [setting.script],
    StartInterval: 60,
    AbandonProcessGroup: true,
  });
  expect(await SCHEDULERS.launchd.isRegistered(setting)).toBe(true);
  await SCHEDULERS.launchd.unregister(setting);
  expect(existsSync(file)).toBe(false);
  expect(setting.calls.filter((call) => !call.includes(' print '))).toEqual([
    'launchctl enable gui/501/sitewake.schedule',
    `launchctl bootstrap gui/501 ${file}`,
    'launchctl bootout gui/501/sitewake.schedule',
  ]);
});

test('Task Scheduler gets a task of the user, which runs on battery and without a window', async () => {
  let definition: Buffer;
  const setting = system((_, args) => {
    if (args[0] === '/Create') definition = readFileSync(args[4]);
    return '';
  }, 'sitewake-schedule.cmd');
  const scheduler = SCHEDULERS['task-scheduler'];
  await scheduler.register(setting);
  await scheduler.unregister(setting);
  expect(
    python("{each.tag.split('}')[1]: each.text for each in tree.fromstring(data).iter()}", definition),
  ).toMatchObject({
    Interval: 'PT1M',
    LogonType: 'InteractiveToken',
    RunLevel: 'LeastPrivilege',
    DisallowStartIfOnBatteries: 'false',
    Command: '%SystemRoot%\\System32\\conhost.exe',
    Arguments: '--headless %SystemRoot%\\System32\\cmd.exe /d /c .\\sitewake-schedule.cmd',
    WorkingDirectory: join(setting.home, AWKWARD),
  });
  expect(setting.calls).toEqual([
    `schtasks /Create /TN Sitewake for Zoë B /XML ${join(setting.home, AWKWARD, 'task.xml')} /F`,
    'schtasks /Query /TN Sitewake for Zoë B',
    'schtasks /Delete /TN Sitewake for Zoë B /F',
  ]);
  const withVariable = { ...setting, script: join(setting.home, '%temp%/run.cmd'), env: { TEMP: 'C:\\Temp' } };
  await expect(scheduler.register(withVariable)).rejects.toThrow('would take the %TEMP%');
});

test('a crontab that cannot be read is not replaced', async () => {
  const setting = system(() => refuse('crontab failed: Permission denied'));
  await expect(SCHEDULERS.cron.register(setting)).rejects.toThrow('Permission denied');
  expect(setting.calls).toEqual(['crontab -l']);
});
