import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { startHost } from '../../support/host.ts';
import { jobFile, patchJob } from '../../support/saved-jobs.ts';
import { isolatedCron, scheduleFolder, standInCrontab } from '../../support/schedulers.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

test("Debian's cron runs a due job from an awkward home, and the user's own lines stay", async () => {
  const home = join(scratch(), `Zoë's "100%" $HOME\\%d \\\\ #1`);
  mkdirSync(home);
  const cron = await isolatedCron(home);
  const site = await startSite({ '/': '<title>Harbour</title><p>Calm seas' });
  onTestFinished(site.stop);
  const host = startHost({ home });
  const job = { kind: 'mirror', urls: [site.url()], folder: 'harbour' };
  const { id } = await host.call('jobs.save', { name: 'Harbour', job, everyMs: 3_600_000 });
  await host.close();
  const own = Buffer.from('MAILTO=""\n# caf\xe9 in Latin-1\n\n0 5 31 2 * echo 50\\% done\n', 'latin1');
  writeFileSync(join(home, 'own'), own);
  const table = async () => {
    await cron.run('sh', '-c', 'crontab -l >"$HOME/table"');
    return readFileSync(join(home, 'table'));
  };
  expect(await cron.run('sh', '-c', 'crontab - <"$HOME/own"')).toMatchObject({ status: 0 });

  await step('on adds one line, however often it is called', async () => {
    expect((await cron.sitewake('schedule', 'on')).stderr).toContain('Cron does not seem to be running');
    expect(await cron.sitewake('schedule', 'on')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Registered with cron/),
    });
    expect((await table()).subarray(0, own.length)).toEqual(own);
    expect((await table()).subarray(own.length).toString()).toMatch(/^\* \* \* \* \* .*\n$/);
    expect((await cron.sitewake('schedule', 'status')).stdout).toContain('It has not run yet');
  });
  await step('a run that was just started is believed over the list of processes', async () => {
    expect((await cron.sitewake('schedule', 'status')).stdout).toContain('Cron does not seem to be running');
    await cron.sitewake('schedule', 'run');
    const { stdout } = await cron.sitewake('schedule', 'status');
    expect(stdout).toContain('It last ran just now');
    expect(stdout).not.toContain('Cron does not seem');
  });
  await step('the next minute runs the job, as status and doctor say', async () => {
    patchJob(home, id, { dueAt: Date.now() - 1000 });
    cron.startDaemon();
    await expect.poll(() => JSON.parse(readFileSync(jobFile(home, id), 'utf8')).lastRun?.outcome).toBe('done');
    expect(existsSync(join(home, 'Sitewake/harbour/index.html'))).toBe(true);
    const status = JSON.parse((await cron.sitewake('schedule', 'status', '--json')).stdout);
    expect(status).toEqual({
      isOn: true,
      scheduler: 'cron',
      lastRunAt: expect.any(Number),
      problems: [],
      watches: { agrees: 0, untried: 0, differs: 0 },
    });
    expect((await cron.sitewake('doctor')).stdout).toMatch(/^ok +The schedule is on, with cron. It last ran /m);
  });
  await step('a line that was taken out is a fault, which on mends', async () => {
    await cron.run('sh', '-c', 'crontab - <"$HOME/own"');
    const { status, stdout } = await cron.sitewake('schedule', 'status');
    expect([status, stdout]).toEqual([1, expect.stringContaining('no longer registered with cron')]);
    await cron.sitewake('schedule', 'on');
    expect((await cron.sitewake('schedule', 'status')).status).toBe(0);
  });
  await step('uninstall leaves the crontab as it was', async () => {
    expect((await cron.sitewake('uninstall')).stdout).toContain('The schedule is off');
    expect(await table()).toEqual(own);
    expect((await cron.sitewake('schedule', 'status')).stdout).toContain('The schedule is off');
  });
});

test('a scheduler that has stopped is a fault, and off removes the line', async () => {
  const { env, table } = standInCrontab();
  const options = { home: scratch(), env };
  await sitewake(['schedule', 'on'], options);
  const file = join(scheduleFolder(options.home), 'schedule.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), since: Date.now() - 3_600_000 }));
  // A computer that has just started has had no time to run it.
  const preload = join(scratch({ 'up.cjs': "require('node:os').uptime = () => 1e6" }), 'up.cjs');
  const doctor = await sitewake(['doctor'], { ...options, env: { ...env, NODE_OPTIONS: `-r ${preload}` } });
  expect(doctor.stdout).toMatch(/^fault .*should run every minute.*\n.*see that cron is running/m);
  expect([(await sitewake(['schedule', 'off'], options)).status, table()]).toEqual([0, '']);
  expect(await sitewake(['schedule', 'run'], options)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/The schedule is off/),
  });
});

test('without a scheduler it says what is needed, and stays off', async () => {
  const options = { home: scratch(), env: { PATH: scratch() } };
  const { status, stderr } = await sitewake(['schedule', 'on'], options);
  expect([status, stderr]).toEqual([2, expect.stringContaining('It needs cron or a systemd user session')]);
  expect(JSON.parse((await sitewake(['schedule', 'status', '--json'], options)).stdout).isOn).toBe(false);
});

test("nothing of a browser's message reaches the scheduler, or names a folder", async () => {
  const { env, table } = standInCrontab();
  const host = startHost({ env });
  onTestFinished(host.close);
  await host.call('schedule.on', { command: 'MARK', script: 'MARK', scheduler: 'MARK', every: 'MARK' });
  const script = join(scheduleFolder(host.home), 'sitewake-schedule');
  expect(table()).toBe(`* * * * * /bin/sh ${script} >/dev/null 2>&1 # sitewake schedule\n`);
  expect(readFileSync(script, 'utf8')).not.toContain('MARK');
  await expect(host.call('schedule.put', { installation: '../jobs', id: 'a' })).rejects.toMatchObject({
    code: 'invalid',
  });
});

test('version 1 of the stored schedule opens, with its waiting change and alert', async () => {
  const host = startHost({ env: standInCrontab().env });
  onTestFinished(host.close);
  cpSync(join(import.meta.dirname, '../../fixtures/formats/schedule-1'), scheduleFolder(host.home), {
    recursive: true,
  });
  expect(await host.call('schedule.status')).toMatchObject({
    lastRunAt: 1614596460000,
    watches: { agrees: 1 },
    problems: [expect.stringContaining('Harbour: 1 alert not sent yet')],
  });
  const { report, page } = (await host.call('schedule.collect', { installation: 'aaaaaaaa', id: 'watch' })).next;
  expect([report.messages.length, String(gunzipSync(Buffer.from(page.gzip, 'base64')))]).toEqual([
    1,
    expect.stringContaining('Berth 5'),
  ]);
});
