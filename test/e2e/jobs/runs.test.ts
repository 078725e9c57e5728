import { exec } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { ftp, HOUR, host, mirror, server, site, sync } from '../../support/job-host.ts';
import { patchJob, startStallingSite } from '../../support/saved-jobs.ts';
import { scratch } from '../../support/scratch.ts';
import { startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { startSite } from '../../support/servers/site.ts';

async function stallingJob() {
  const slow = await startStallingSite();
  onTestFinished(slow.stop);
  const first = host();
  const { id } = await first.save(mirror({ urls: [slow.url()] }));
  const running = first.call('jobs.run', { id }).catch((error) => error);
  await expect.poll(slow.stalled).toBe(true);
  return { slow, first, id, running };
}

test('another process sees a running job, cannot start it twice, and can stop it', async () => {
  const { slow, first, id, running } = await stallingJob();
  const second = host(first.home);
  await expect.poll(async () => (await second.jobs())[0].live?.done).toBeGreaterThan(0);
  await expect(second.call('jobs.run', { id })).rejects.toMatchObject({ code: 'locked' });
  expect(await second.command('jobs', '--due')).toEqual({ status: 0, stdout: '', stderr: '' });
  await second.call('jobs.tell', { id, word: 'stop' });
  expect((await running).lastRun.outcome).toBe('stopped');
  slow.release();
  expect((await second.command('jobs', '--due')).stdout).toBe('');
  expect(await second.call('jobs.run', { id })).toMatchObject({ hasCopy: true, lastRun: { outcome: 'done' } });
});

test.each(['closes its port', 'is killed'])(
  'when the browser %s, the job is due at once and carries on',
  async (how) => {
    const { slow, first, running } = await stallingJob();
    if (how === 'is killed') first.child.kill('SIGKILL');
    await first.close();
    await running;
    await expect.poll(async () => (await first.command('jobs')).stdout).toContain('[Interrupted]');
    slow.release();
    expect(await first.command('jobs', '--due')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('[Done]'),
    });
    expect(readdirSync(join(first.home, 'Sitewake/harbour'), { recursive: true })).toContainEqual(
      expect.stringMatching(/last.html$/),
    );
  },
);

test('kills at random points lose neither the job nor a page', async () => {
  const names = Array.from({ length: 40 }, (_, index) => `p${index}.html`);
  let onRequest = () => {};
  const pages = await startSite({
    '/': names.map((name) => `<a href="${name}">${name}</a>`).join(''),
    '*': (request, response) => {
      onRequest();
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<p>Page ${request.url}`);
    },
  });
  onTestFinished(pages.stop);
  const home = scratch();
  const { id } = await host(home).save(mirror({ urls: [pages.url()] }));
  // After so many requests, and so many milliseconds more.
  for (const [requests, ms] of fc.sample(fc.tuple(fc.integer({ min: 1, max: 12 }), fc.nat(20)), 3)) {
    const doomed = host(home);
    let left = requests;
    onRequest = () => --left === 0 && setTimeout(() => doomed.child.kill('SIGKILL'), ms);
    await doomed.call('jobs.run', { id }).catch(() => undefined);
    await doomed.close();
  }
  const { status, stdout } = await sitewake(['jobs', '--run'], { home });
  expect([status, stdout]).toEqual([0, expect.stringContaining('Harbour  [Done]')]);
  const copy = join(home, 'Sitewake/harbour');
  expect(readdirSync(copy).sort()).toEqual(['.sitewake', 'index.html', ...names].sort());
  for (const name of names) expect(readFileSync(join(copy, name), 'utf8')).toContain(`<p>Page /${name}`);
});

test('kills at random points of a sync lose no version, and the next run finishes it', async () => {
  const proxy = await startFtpProxy(ftp);
  onTestFinished(proxy.stop);
  const versions = (names: string, mark: string) =>
    Object.fromEntries([...names].map((name) => [`${name}/${name}.txt`, `${name} ${mark}`]));
  const { home, save, command } = host(scratch());
  const [local, remote] = [join(home, 'Sitewake/site'), join(ftp.root, 'killed')];
  const { id } = await save(sync({ server: { ...server, port: proxy.port }, remote: 'killed', direction: 'both' }));
  // Each round takes at least 19 of the commands that are counted.
  for (const [round, commands] of fc.sample(fc.noBias(fc.integer({ min: 1, max: 19 })), 6).entries()) {
    const edits = [versions('abc', `here ${round}`), versions('cde', `there ${round}`)];
    writeFiles(local, edits[0], new Date(1e12 + round * 1e6));
    writeFiles(remote, edits[1], new Date(1e12 + round * 1e6));
    const doomed = host(home);
    let left = commands;
    proxy.rules.command = (line) =>
      /^(STOR|RETR|MFMT|RNFR|RNTO)/.test(line) && --left === 0 && doomed.child.kill('SIGKILL') ? 'hang up' : undefined;
    await expect(doomed.call('jobs.run', { id })).rejects.toMatchObject({ code: 'host-crashed' });
    await expect.poll(proxy.isIdle).toBe(true);
    await expect.poll(() => doomed.child.signalCode).toBe('SIGKILL');

    expect(await command('jobs', '--due')).toMatchObject({ status: 0, stdout: expect.stringContaining('[Done]') });
    expect(filesIn(remote)).toEqual(filesIn(local));
    expect(Object.values(filesIn(local))).toEqual(expect.arrayContaining(edits.flatMap(Object.values)));
    expect(Object.keys(filesIn(local)).join()).not.toContain('.sitewake-');
  }
});

test('the cron line runs a due job once, from a bare environment, and keeps its rhythm', async () => {
  const { home, save, call, jobs } = host();
  const { id } = await save(mirror(), { everyMs: HOUR });
  const line = (await call('jobs.details', { id })).cronLine.replace('*/5 * * * * ', '');
  const cron = () => new Promise((done) => exec(line, { env: { HOME: home, PATH: '/nowhere' } }, done));
  expect([await cron(), (await jobs())[0].lastRun]).toEqual([null, undefined]);
  const dueAt = Date.now() - 2.5 * HOUR;
  patchJob(home, id, { dueAt });
  await Promise.all([cron(), cron()]);
  expect((await jobs())[0]).toMatchObject({ dueAt: dueAt + 3 * HOUR, lastRun: { outcome: 'done' } });
  expect((await call('jobs.details', { id })).log.match(/Started/g)).toHaveLength(1);
});

test('the command fails for a failed job, and leaves one with a login to the browser', async () => {
  const { home, save, command } = host();
  const members = await save(mirror({ useLogin: true }), { everyMs: HOUR, name: 'Members' });
  const gone = await save(mirror({ urls: [site.url('/gone')], folder: 'gone' }), { everyMs: HOUR, name: 'Gone' });
  for (const { id } of [members, gone]) patchJob(home, id, { dueAt: 1 });
  expect(await command('jobs', '--due')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^Gone: The server answered 404/m),
  });
  expect(await command('jobs', '--run', 'members')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('only from the browser'),
  });
  expect(existsSync(join(home, 'Sitewake/harbour'))).toBe(false);
});

test('a scheduled sync deletes nothing that needs a yes, and says how to give one', async () => {
  const { home, save, call } = host(scratch({ 'Sitewake/site/a.html': 'A', 'Sitewake/site/b.html': 'B' }));
  const { id } = await save(sync({ remote: 'emptied', delete: true }), { everyMs: HOUR });
  await call('jobs.run', { id });
  for (const name of ['a.html', 'b.html']) rmSync(join(home, 'Sitewake/site', name));
  patchJob(home, id, { dueAt: 1 });
  const { lastRun } = await call('jobs.run', { id, ifDue: true });
  expect(lastRun).toMatchObject({
    outcome: 'failed',
    text: expect.stringContaining('from the Jobs screen and answer Yes'),
  });
  expect(readdirSync(join(ftp.root, 'emptied'))).toHaveLength(2);
});

test("on a first sync, No to deleting the server's own files is no failure, but having nobody to ask is", async () => {
  const { home, save, call } = host(scratch({ 'Sitewake/site/a.html': 'A' }));
  for (const remote of ['asked', 'unasked']) writeFiles(join(ftp.root, remote), { 'guestbook.txt': 'Hello' });
  const { id } = await save(sync({ remote: 'asked', delete: true }));
  const running = call('jobs.run', { id });
  await expect.poll(async () => (await call('jobs.list')).jobs[0].live?.question).toContain('guestbook.txt');
  await call('jobs.tell', { id, word: 'no' });
  expect((await running).lastRun).toMatchObject({ outcome: 'done', failedCount: 0 });
  expect(readdirSync(join(ftp.root, 'asked'))).toEqual(['a.html', 'guestbook.txt']);

  const scheduled = await save(sync({ remote: 'unasked', delete: true }), { everyMs: HOUR });
  patchJob(home, scheduled.id, { dueAt: 1 });
  expect((await call('jobs.run', { id: scheduled.id, ifDue: true })).lastRun.failedCount).toBe(1);
});

test('two browsers that add jobs at once give each a folder of its own', async () => {
  const first = host();
  const hosts = [first, host(first.home)];
  const saved = await Promise.all([...hosts, ...hosts].map(({ save }) => save(mirror(), { ownFolder: true })));
  expect(new Set(saved.map(({ job }) => job.folder)).size).toBe(4);
});
