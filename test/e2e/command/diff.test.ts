import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { launchPlainChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const cwd = scratch({
  'old.html': '<h1>Ferries</h1><p>Updated 3 May<p id=times>The first boat leaves at nine.<ul><li>Bikes are free</ul>',
  'new.html': '<h1>Ferries</h1><p>Updated 4 June<p id=times>The first boat leaves at ten.<p>\x1b[2JSale',
  'words.ignore': '\ufeffupdated\r\n\r\n BIKES \r\nsale',
});
const diff = (...args: string[]) => sitewake(['diff', ...args], { cwd });

test('prints a word diff in which a page cannot steer the terminal, and exits 1', async () => {
  expect(await diff('old.html', 'new.html')).toEqual({
    status: 1,
    stderr: '',
    stdout:
      '~ Updated [-3 May-] {+4 June+}\n~ The first boat leaves at [-nine-] {+ten+}.\n- [-Bikes are free-]\n+ {+\ufffd[2JSale+}\n\n4 changes.\n',
  });
});

test('exits 0 for the same page', async () => {
  expect(await diff('old.html', 'old.html')).toMatchObject({ status: 0, stdout: 'No changes.\n' });
});

test.each([
  ['--only', '#times'],
  ['--ignore', 'words.ignore'],
])('--json with %s gives only what counts', async (...option) => {
  const { stdout } = await diff('old.html', 'new.html', '--json', ...option);
  const changes = JSON.parse(stdout).changes.filter(({ kind }) => kind === 'changed');
  expect(changes).toEqual([
    { kind: 'changed', before: 'The first boat leaves at nine.', after: 'The first boat leaves at ten.' },
  ]);
});

test("finds the built-in lists by the manual's file names", async () => {
  expect((await diff('old.html', 'new.html', '--ignore', 'months.ignore,days.ignore')).stdout).not.toContain('Updated');
});

test.each([
  [['old.html', 'gone.html'], 'gone.html: there is no such file'],
  [['old.html', '.'], 'it is a folder'],
  [['old.html', 'new.html', '--only', '#gone'], 'no region that matches "#gone"'],
  [['old.html', 'new.html', '--only', 'p >> ['], 'not a valid CSS selector'],
  [['old.html', 'new.html', '--ignore', 'gone.ignore'], 'gone.ignore'],
  [['old.html', 'new.html', '--hicolor', 'green'], 'blue, pink, yellow, grey'],
  [['old.html'], "missing required argument 'new'"],
])('%j exits 2 and names the cause', async (args, cause) => {
  expect(await diff(...args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(cause) });
});

test('one page in three encodings is the same page', async () => {
  const folder = scratch({
    'a.html': '<p>Café € “x”',
    'b.html': Buffer.from('<p>Caf\xe9 \x80 \x93x\x94', 'latin1'),
    'c.html': Buffer.from('\ufeff<p>Café € “x”', 'utf16le'),
  });
  for (const other of ['b.html', 'c.html'])
    expect((await diff(join(folder, 'a.html'), join(folder, other))).status).toBe(0);
});

test('an Asian charset is read, from the tables that lie beside the command', async () => {
  const folder = scratch({ a: '<p>日本', b: Buffer.from('<meta charset=shift_jis><p>\x93\xfa\x96\x7b', 'latin1') });
  expect(await diff(join(folder, 'a'), join(folder, 'b'))).toMatchObject({ status: 0, stderr: '' });
});

test("-o writes a page that shows the change in the site's styles, runs nothing and stays put", async () => {
  const site = await startSite({
    '/site.css': 'body { background: rgb(1, 2, 3); color: white } ins { display: none }',
  });
  const page = (time: string) =>
    Buffer.from(
      `<script>document.title = 'ran'</script><meta charset=iso-8859-1><meta http-equiv=refresh content="0;url=/away">
      <link rel=stylesheet href=/site.css><body onload="document.title = 'ran'"><p>Caf\xe9 opens at ${time}`,
      'latin1',
    );
  const folder = scratch({ a: page('nine'), b: page('ten') });
  await sitewake(['diff', 'a', 'b', '-o', 'out.html', '--hicolor', 'yellow', '--url', site.url()], { cwd: folder });
  expect(readFileSync(join(folder, 'out.html'), 'utf8')).toContain('Café');

  const browser = await launchPlainChromium();
  const tab = await browser.newPage();
  await tab.goto(pathToFileURL(join(folder, 'out.html')).href, { waitUntil: 'networkidle' });
  const ground = (selector: string) =>
    tab.locator(selector).evaluate((element) => getComputedStyle(element).backgroundColor);
  expect([await tab.innerText('p'), await tab.title()]).toEqual(['Café opens at nine ten', '']);
  expect([await ground('body'), await ground('ins')]).toEqual(['rgb(1, 2, 3)', 'rgb(255, 255, 153)']);
  await Promise.all([browser.close(), site.stop()]);
});
