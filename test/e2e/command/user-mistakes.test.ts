import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inTerminal, sitewake } from '../../support/command.ts';
import { filesIn } from '../../support/folders.ts';
import { site } from '../../support/http-client.ts';
import { failing } from '../../support/mirror.ts';
import { scratch } from '../../support/scratch.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';

const ansi = (text: string) => Buffer.from(text, 'latin1');

test.each([
  ['url.list', 'URL = SITE\nAppears = verfügbar\n', ['watch']],
  ['words', 'one\nGeöffnet\n', ['diff', 'a.html', 'a.html', '--ignore', 'words']],
  ['p.conf', 'name a\nregex £(.)\nurl SITE\n', ['pluck', '-c', 'p.conf']],
  ['IGNORE.TXT', 'one\ncafé\n', ['map', 'SITE']],
])('%s in an old character set is refused with its line, but a comment in one is not', async (name, text, args) => {
  const { url } = await site({ '/': '<p>Cost £5' });
  const run = (content: Buffer) =>
    sitewake(
      args.map((arg) => arg.replace('SITE', url())),
      { cwd: scratch({ [name]: content, 'a.html': '<p>A' }) },
    );
  const filled = text.replace('SITE', url());
  expect(await run(ansi(filled))).toMatchObject({ status: 2, stderr: expect.stringMatching(/line 2: .*as UTF-8/) });
  expect((await run(Buffer.concat([ansi('# René\n'), Buffer.from(filled)]))).status).toBe(0);
});

test('-o does not replace what the command reads, and its suffix picks the format of a pluck', async () => {
  const { url } = await site({ '/': '<b>one</b>' });
  const files = { 'p.conf': `name a\nurl ${url()}\nregex <b>(\\w+)\n`, 't.html': '<p>T', 'new.html': '<p>N' };
  const cwd = scratch(files);
  for (const args of [
    ['pluck', '-c', 'p.conf', '-t', 't.html', '-o', './t.html'],
    ['pluck', '-c', 'p.conf', '-o', 'p.conf'],
    ['diff', 't.html', 'new.html', '-o', 't.html'],
  ]) {
    expect(await sitewake(args, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('would be lost'),
    });
  }
  expect(filesIn(cwd)).toEqual(files);
  await sitewake(['pluck', '-c', 'p.conf', '-o', 'daily.csv'], { cwd });
  expect(readFileSync(join(cwd, 'daily.csv'), 'utf8')).toContain('\r\na,one,');
});

test('an address in place of a file, and a missing password, are named', async () => {
  const { url, requests } = await site({ '*': failing(401) });
  for (const args of [
    ['watch', url()],
    ['diff', url(), url()],
  ]) {
    expect((await sitewake(args)).stderr).toContain('is an address, but a file is needed');
  }
  expect(requests).toEqual([]);
  expect((await sitewake(['mirror', url(), '--wait', '0.01'])).stdout).toContain('--user NAME:PASSWORD');
});

test('~ is the login folder, and Ctrl-D at a question is a no', async () => {
  const server = await startPyftpdlib();
  onTestFinished(server.stop);
  const home = scratch({ 'site/a': '1', 'less/b': '2' });
  expect((await sitewake(['sync', 'site', server.url('~/www')], { home })).status).toBe(0);
  const asking = inTerminal(['sync', 'less', server.url('www'), '--delete'], { home });
  await expect.poll(() => asking.output.stdout).toContain('[y/N]');
  asking.child.stdin.write('\x04');
  expect((await asking).stdout).toContain('1 file uploaded');
  expect(filesIn(server.root)).toEqual({ 'www/a': '1', 'www/b': '2' });
});
