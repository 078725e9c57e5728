import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { LOCKED_TRAILER, line, orchardRules, pdfOf, scanOf, typeset } from '../../support/samples/pdf.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite();
afterAll(site.stop);

test('a watched PDF changes with its text alone, and conditions read that text', async () => {
  const url = site.url('/rules.pdf');
  const list = watchList(`URL = ${url}\nPrefix = all\n\nURL = ${url}?b\nPrefix = cheap\nAppears = 12 euros`);
  function check(fee: number, layout = {}) {
    site.routes['*'] = (_, response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(typeset(orchardRules(fee), layout));
    return list.check();
  }
  expect((await check(18)).statuses).toEqual(['new', 'new']);
  expect((await check(18, { width: 44, created: '20270202' })).statuses).toEqual(['same', 'same']);
  const { statuses, watches, stderr } = await check(21);
  expect([statuses, stderr]).toEqual([['changed', 'same'], '']);
  expect(watches[0].summary).toMatch(/^Pages 2–3: A plot costs 18 euros.*21 euros/);
  expect(readFileSync(watches[0].page, 'utf8')).toMatch(/href="#page=2".*<ins[^>]*>21</);
  expect((await check(12)).statuses).toEqual(['changed', 'changed']);
});

function serve(path: string, pdf: Buffer) {
  site.routes[path] = (_, response) => response.writeHead(200, { 'content-type': 'application/pdf' }).end(pdf);
  return site.url(path);
}

test('a watch on a scan or a locked PDF says so when it starts, and is refused with a word to wait for', async () => {
  const scan = serve('/scan.pdf', scanOf(1));
  const locked = serve('/locked.pdf', pdfOf([line('Secret', 60, 200)], { trailer: LOCKED_TRAILER }));
  const entries = `URL = ${scan}\nName = Scan\n\nURL = ${locked}\nName = Locked\n`;
  const list = watchList(entries);
  const { statuses, watches } = await list.check();
  expect(statuses).toEqual(['new', 'new']);
  expect(watches.map(({ note }) => note)).toEqual([
    expect.stringMatching(/^A scan or PDF without text is compared byte for byte/),
    expect.stringMatching(/^A PDF locked by a password is compared byte for byte/),
  ]);
  serve('/scan.pdf', scanOf(2));
  expect((await list.check()).watches.map(({ status, note }) => note ?? status)).toEqual(['changed', 'same']);

  writeFileSync(join(list.home, 'url.list'), `${entries}Appears = Secret\n`);
  expect((await list.check()).watches[1]).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(/password has no words/),
  });
  expect((await watchList(`URL = ${scan}\nAppears = fee`).check()).watches[0].code).toBe('not-text');
});

test('a changed PDF is mailed with its words highlighted', async () => {
  const smtp = await startSmtp();
  onTestFinished(smtp.stop);
  const url = serve('/mailed.pdf', typeset(orchardRules(18)));
  const list = watchList(`URL = ${url}\nEmail = ann@example.org`, { env: smtp.env });
  await list.check();
  serve('/mailed.pdf', typeset(orchardRules(21)));
  expect((await list.check()).statuses).toEqual(['changed']);
  const [{ subject, html, text }] = smtp.mails;
  expect(subject).toContain('Pages 2–3: A plot costs 18');
  expect(html).toMatch(/<ins[^>]*>21<\/ins>/);
  expect(html).toContain(`href="${url}#page=2"`);
  expect(text).toMatch(/Now: .*21 euros/);
});

test('diff compares two PDFs, with ignore words', async () => {
  const home = scratch({ 'a.pdf': typeset(orchardRules(18)), 'b.pdf': typeset(orchardRules(21)), words: 'plot costs' });
  expect((await sitewake(['diff', 'a.pdf', 'b.pdf'], { home })).stdout).toContain(
    '~ Pages 2–3: A plot costs [-18-] {+21+}',
  );
  expect((await sitewake(['diff', 'a.pdf', 'b.pdf', '--ignore', 'words'], { home })).stdout).toBe('No changes.\n');
});
