import { exec } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { folderFor } from '../../shared/job/mirror-mode.ts';
import { SITEWAKE, sitewake, start } from '../support/command.ts';
import { filesIn, writeFiles } from '../support/folders.ts';
import { startMeddler } from '../support/ftp-meddler.ts';
import { startPyftpdlib } from '../support/ftp-servers.ts';
import { startHost } from '../support/host.ts';
import { jobFile, patchJob, startStallingSite } from '../support/saved-jobs.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/site.ts';

const HOUR = 3_600_000;
const site = await startSite({ '/': '<title>Harbour</title><p>Calm seas' });
const ftp = await startPyftpdlib();
afterAll(() => Promise.all([site.stop(), ftp.stop()]));

const mirror = (more = {}) => ({ kind: 'mirror', urls: [site.url()], folder: 'harbour', ...more });
const server = { host: '127.0.0.1', port: ftp.port, user: ftp.user, password: ftp.password };
const sync = (more = {}) => ({ kind: 'sync', server, local: 'site', direction: 'upload', ...more });
const fixture = (name: string) => readFileSync(join(import.meta.dirname, '../fixtures/formats', name), 'utf8');

function host(home = scratch()) {
  const started = startHost({ home });
  onTestFinished(started.close);
  return {
    ...started,
    save: (job: object, more = {}) => started.call('jobs.save', { name: 'Harbour', job, ...more }),
    jobs: async () => (await started.call('jobs.list')).jobs,
    command: (...args: string[]) => sitewake(args, { home }),
  };
}

async function stallingJob() {
  const slow = await startStallingSite();
  onTestFinished(slow.stop);
  const first = host();
  const { id } = await first.save(mirror({ urls: [slow.url()] }));
  const running = first.call('jobs.run', { id }).catch((error) => error);
  await expect.poll(slow.stalled).toBe(true);
  return { slow, first, id, running };
}

describe('the host is narrow', () => {
  test('a job may use ~/Sitewake and granted folders, wherever links and dots lead', async () => {
    const { home, save, call, command } = host(scratch({ 'Sitewake/.keep': '', 'Sitewake2/x': '', 'www/x': '' }));
    symlinkSync(join(home, 'www'), join(home, 'Sitewake/link'));
    symlinkSync(join(home, 'unborn'), join(home, 'Sitewake/dangling'));
    for (const folder of [
      '../www',
      '~',
      '~/Sitewake2',
      join(home, 'www/new'),
      'link/deep/er',
      'dangling',
      'dangling/x',
    ]) {
      await expect(save(mirror({ folder })), folder).rejects.toMatchObject({ code: 'not-allowed' });
    }
    await expect(call('jobs.plan', { job: sync({ local: '~/www' }) })).rejects.toThrow(`sitewake allow ${home}/www`);

    expect((await command('allow', 'www')).status).toBe(0);
    const { id, job } = await save(mirror({ folder: 'link/copy' }));
    expect(job.folder).toBe(join(home, 'www/copy'));
    await command('allow', '--revoke', 'www');
    expect((await call('jobs.run', { id })).lastRun).toMatchObject({
      outcome: 'failed',
      text: expect.stringContaining('may not use'),
    });
    expect(readdirSync(join(home, 'www'))).toEqual(['x']);
  });

  test('a folder that has become a link since the job was saved is refused', async () => {
    const { home, save, call } = host(scratch({ 'Sitewake/site/a': '', 'private/diary.txt': 'Dear diary' }));
    const { id } = await save(sync({ remote: 'swapped' }));
    rmSync(join(home, 'Sitewake/site'), { recursive: true });
    symlinkSync(join(home, 'private'), join(home, 'Sitewake/site'));
    expect((await call('jobs.run', { id })).lastRun.outcome).toBe('failed');
    expect(existsSync(join(ftp.root, 'swapped'))).toBe(false);
  });

  test('the advice to allow a folder works when pasted, whatever its name, and before it exists', async () => {
    const { home, save } = host();
    const job = mirror({ folder: `~/Ann's $(echo new) "copy"` });
    const advice = await save(job).catch(({ message }) => message.split('terminal: sitewake')[1]);
    await start('sh', ['-c', `"$0" "$1" ${advice}`, process.execPath, SITEWAKE], { home });
    expect((await save(job)).place).toBe(job.folder);
  });

  test("no grant covers Sitewake's own files, or a file", async () => {
    const { command } = host(scratch({ 'notes.txt': '' }));
    const refusals = await Promise.all(['.', 'notes.txt'].map((folder) => command('allow', folder)));
    expect(refusals.map(({ status, stderr }) => [status, stderr])).toEqual(
      ['own files', 'not a folder'].map((cause) => [2, expect.stringContaining(cause)]),
    );
  });

  test('a link inside the folder leads neither a mirror nor a sync out of it', async () => {
    const { home, save, call } = host(scratch({ 'Sitewake/both/a.txt': 'A', 'private/diary.txt': 'Dear diary' }));
    symlinkSync(join(home, 'private'), join(home, 'Sitewake/both/inner'));
    Object.assign(site.routes, {
      '/linked': '<title>Top</title><a href=inner/x.html>In</a>',
      '/inner/x.html': '<p>Inside',
    });
    await call('jobs.run', await save(sync({ local: 'both', remote: 'linked' })));
    await call('jobs.run', await save(mirror({ urls: [site.url('/linked')], folder: 'both' })));
    expect([readdirSync(join(ftp.root, 'linked')), readdirSync(join(home, 'private'))]).toEqual([
      ['a.txt'],
      ['diary.txt'],
    ]);
  });

  test('options that read other files or drop a guard are refused', async () => {
    const { save } = host();
    for (const job of [
      mirror({ cookieFile: 'x' }),
      mirror({ headers: {} }),
      sync({ allow: ['*'] }),
      sync({ force: true }),
      sync({ trash: false }),
    ]) {
      await expect(save(job)).rejects.toThrow('may not have this option');
    }
  });

  test('a suggested folder is one harmless name', () => {
    fc.assert(
      fc.property(
        fc.webUrl(),
        fc.string({ unit: 'grapheme' }),
        fc.constantFrom('seen', 'section'),
        (url, rest, mode) => {
          expect(folderFor(`${url}/${rest}`, mode)).toMatch(/^(?!\.)[^\\/:*?"<>|\s]+(?<!\.)$/u);
        },
      ),
    );
    expect(folderFor('https://www.example.org/b%C3%BCcher/neu/a.html?x', 'section')).toBe('example.org-bücher-neu');
  });
});

describe('secrets', () => {
  test('a password stays in a private file, survives an edit, and goes to no other server', async () => {
    const { home, save, call, jobs, messages, command } = host(scratch({ 'Sitewake/site/index.html': 'Hello' }));
    const { id, job, hasPassword } = await save(sync({ remote: 'kept' }));
    expect([hasPassword, statSync(jobFile(home, id)).mode & 0o777]).toEqual([true, 0o600]);
    await save({ ...job, exclude: ['*.psd'] }, { id });
    expect((await call('jobs.run', { id })).lastRun).toMatchObject({ outcome: 'done', text: '1 file uploaded (5 B).' });
    for (const change of [{ host: 'localhost' }, { port: site.port }, { tls: 'off' }, { pin: 'a'.repeat(64) }]) {
      const moved = { ...job, server: { ...job.server, ...change } };
      await expect(call('jobs.test-connection', { id, job: moved })).rejects.toMatchObject({ code: 'password-needed' });
    }
    const url = site.url().replace('//', `//ann:${ftp.password}@`);
    await save(mirror({ urls: [url], proxy: url, login: { user: 'ann', password: ftp.password } }));
    await Promise.all([jobs(), call('jobs.details', { id })]);
    expect(JSON.stringify([messages, await command('jobs', '--json')])).not.toContain(ftp.password);
  });

  test('a job from the browser does not borrow a password from .netrc', async () => {
    const { call } = host(scratch({ '.netrc': `machine 127.0.0.1 login ${ftp.user} password ${ftp.password}` }));
    const job = sync({ server: { ...server, password: undefined } });
    await expect(call('jobs.test-connection', { job })).rejects.toMatchObject({ code: 'bad-password' });
  });
});

describe('runs', () => {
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
    const meddler = await startMeddler(ftp);
    onTestFinished(meddler.stop);
    const versions = (names: string, mark: string) =>
      Object.fromEntries([...names].map((name) => [`${name}/${name}.txt`, `${name} ${mark}`]));
    const { home, save, command } = host(scratch());
    const [local, remote] = [join(home, 'Sitewake/site'), join(ftp.root, 'killed')];
    const { id } = await save(sync({ server: { ...server, port: meddler.port }, remote: 'killed', direction: 'both' }));
    for (const [round, commands] of fc.sample(fc.noBias(fc.integer({ min: 1, max: 70 })), 6).entries()) {
      const edits = [versions('abc', `here ${round}`), versions('cde', `there ${round}`)];
      writeFiles(local, edits[0], new Date(1e12 + round * 1e6));
      writeFiles(remote, edits[1], new Date(1e12 + round * 1e6));
      const doomed = host(home);
      let left = commands;
      meddler.rules.command = () => (--left === 0 && doomed.child.kill('SIGKILL') ? 'hang up' : undefined);
      await expect(doomed.call('jobs.run', { id })).rejects.toMatchObject({ code: 'host-crashed' });
      await expect.poll(meddler.isIdle).toBe(true);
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

  test('two browsers that add jobs at once give each a folder of its own', async () => {
    const first = host();
    const hosts = [first, host(first.home)];
    const saved = await Promise.all([...hosts, ...hosts].map(({ save }) => save(mirror(), { ownFolder: true })));
    expect(new Set(saved.map(({ job }) => job.folder)).size).toBe(4);
  });
});

describe('stored files', () => {
  const stored = (name: string) => `.local/share/sitewake/jobs/${name}.json`;

  test('version 1 of a job, its items and the allowed folders opens', async () => {
    const { jobs, call, command } = host(
      scratch({
        [stored('0a1b2c3d')]: fixture('job-1.json'),
        [stored('0a1b2c3d/items')]: fixture('job-items-1.json'),
        '.config/sitewake/allowed-folders.json': fixture('allowed-folders-1.json'),
      }),
    );
    expect(await jobs()).toMatchObject([{ name: 'Harbour site', hasPassword: true, lastRun: { failedCount: 1 } }]);
    expect((await call('jobs.items', { id: '0a1b2c3d' })).failed.first).toMatchObject([{ item: 'logo.png' }]);
    expect((await command('allow')).stdout).toMatch(/Sitewake\n\/srv\/www\n$/);
  });

  test('a newer or damaged job is named and left as it is, and the others work', async () => {
    const newer = fixture('job-1.json').replace('"version":1', '"version":2');
    const { home, call, save } = host(scratch({ [stored('aaaaaaaa')]: newer, [stored('bbbbbbbb')]: '{"form' }));
    await save(mirror());
    await expect(call('jobs.delete', { id: 'aaaaaaaa' })).rejects.toMatchObject({ code: 'too-new' });
    expect(await call('jobs.list')).toMatchObject({
      jobs: [{ name: 'Harbour' }],
      unreadable: [expect.stringContaining('newer Sitewake'), expect.stringContaining('damaged')],
    });
    expect(readFileSync(jobFile(home, 'aaaaaaaa'), 'utf8')).toBe(newer);
  });

  test('a deleted job, with its password, is cleared away once Undo is past', async () => {
    const { home, save, call, jobs } = host();
    const { id } = await save(sync());
    await call('jobs.delete', { id });
    expect([await jobs(), existsSync(jobFile(home, id))]).toEqual([[], true]);
    patchJob(home, id, { deletedAt: Date.now() - 2 * HOUR });
    expect([await jobs(), existsSync(jobFile(home, id))]).toEqual([[], false]);
  });
});
