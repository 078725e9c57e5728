import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { folderFor } from '../../../shared/job/mirror-mode.ts';
import { SITEWAKE, start } from '../../support/command.ts';
import { ftp, HOUR, host, mirror, server, site, sync } from '../../support/job-host.ts';
import { jobFile, patchJob } from '../../support/saved-jobs.ts';
import { scratch } from '../../support/scratch.ts';

const fixture = (name: string) => readFileSync(join(import.meta.dirname, '../../fixtures/formats', name), 'utf8');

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
      unreadable: [expect.stringContaining('newer Sitewake'), expect.stringContaining('is cut off')],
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
