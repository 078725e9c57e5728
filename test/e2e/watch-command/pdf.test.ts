import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { orchardRules, typeset } from '../../support/samples/pdf.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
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

test('diff compares two PDFs, with ignore words', async () => {
  const home = scratch({ 'a.pdf': typeset(orchardRules(18)), 'b.pdf': typeset(orchardRules(21)), words: 'plot costs' });
  expect((await sitewake(['diff', 'a.pdf', 'b.pdf'], { home })).stdout).toContain(
    '~ Pages 2–3: A plot costs [-18-] {+21+}',
  );
  expect((await sitewake(['diff', 'a.pdf', 'b.pdf', '--ignore', 'words'], { home })).stdout).toBe('No changes.\n');
});
