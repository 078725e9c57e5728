import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SITEWAKE } from '../../support/command.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { startHost } from '../../support/host.ts';
import { ftp, host, sync } from '../../support/job-host.ts';
import { scratch } from '../../support/scratch.ts';

test("a job's Trash holds only its own folder's files, and restores nothing outside it", async () => {
  const home = scratch({ 'Sitewake/site/docs/a.txt': 'ours', 'Sitewake/other/b.txt': 'other', 'outside/a.txt': 'out' });
  writeFiles(ftp.root, { 'one/docs/a.txt': 'old', 'two/b.txt': 'older' });
  const { call, save, command } = host(home);
  const { id } = await save(sync({ remote: 'one' }));
  const other = await save(sync({ local: 'other', remote: 'two' }));
  for (const each of [id, other.id]) await call('jobs.run', { id: each });
  const { runs } = await call('trash.list', { id });
  expect(runs).toMatchObject([{ server: expect.stringMatching(/one$/), files: [{ path: 'docs/a.txt', bytes: 3 }] }]);
  const restore = (more = {}) => call('trash.restore', { id, run: runs[0].id, fate: 'replaced', ...more });

  const [foreign] = (await call('trash.list', { id: other.id })).runs;
  for (const wrong of [{ run: foreign.id }, { run: '' }, { path: '../other/b.txt' }, { path: '*' }])
    await expect(restore(wrong)).rejects.toThrow('no longer in the trash');
  rmSync(join(home, 'Sitewake/site/docs'), { recursive: true });
  symlinkSync(join(home, 'outside'), join(home, 'Sitewake/site/docs'));
  expect(await restore()).toMatchObject({ restored: 0, failures: [expect.stringContaining('a link')] });

  await command('allow', join(home, 'outside'));
  const granted = await save(sync({ local: '~/outside', remote: 'one' }));
  await command('allow', '--revoke', join(home, 'outside'));
  await expect(call('trash.list', { id: granted.id })).rejects.toThrow('may not use');
  expect(filesIn(join(home, 'outside'))).toEqual({ 'a.txt': 'out' });
});

test('a difference is shown only for text that the job itself would replace', async () => {
  const files = (text: string) => ({ 'a.txt': text, '.env': text, 'left.txt': text, 'b.png': `\0${text}` });
  const home = scratch({ 'Sitewake/private.txt': 'private' });
  writeFiles(join(home, 'Sitewake/site'), files('new'));
  symlinkSync('../private.txt', join(home, 'Sitewake/site/link.txt'));
  writeFiles(join(ftp.root, 'three'), { ...files('older'), 'link.txt': 'x', '../private.txt': 'x' });
  const { call } = host(home);
  for (const [direction, before, after] of [
    ['upload', 'older', 'new'],
    ['download', 'new', 'older'],
  ]) {
    const job = sync({ remote: 'three', direction, exclude: ['left.txt'] });
    expect((await call('jobs.difference', { job, path: 'a.txt' })).lines).toEqual([
      { kind: 'removed', text: before },
      { kind: 'added', text: after },
    ]);
    for (const path of ['.env', 'left.txt', 'b.png', 'link.txt', '../private.txt', join(home, 'Sitewake/private.txt')])
      expect(await call('jobs.difference', { job, path })).toEqual({ lines: [], note: expect.any(String) });
  }
  await expect(call('jobs.difference', { job: sync({ local: '~' }), path: 'a' })).rejects.toThrow('may not use');
});

test.each([
  ['bin', true],
  ['node_modules/.bin', false],
])('with the command in %s, it is %s that screens call it sitewake', async (folder, isShort) => {
  const home = scratch();
  mkdirSync(join(home, folder), { recursive: true });
  symlinkSync(SITEWAKE, join(home, folder, 'sitewake'));
  const { call, close } = startHost({ home, env: { PATH: join(home, folder) } });
  onTestFinished(close);
  expect(await call('host.command')).toEqual(isShort ? 'sitewake' : expect.stringContaining(SITEWAKE));
});
