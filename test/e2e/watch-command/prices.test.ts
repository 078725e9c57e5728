import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { productPage } from '../../support/samples/product.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite();
afterAll(site.stop);
const FALL = '€129 → €89 (−31%), back in stock';

test('a price watch tells of a fall, and keeps every price for --history', async () => {
  const list = watchList(`URL = ${site.url('/lamp')}\nName = Lamp\nTrack = Price\nFallsBy = 20 %\nFeed = news.atom`);
  function check(page: string) {
    site.routes['/lamp'] = (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    return list.check();
  }
  expect((await list.start('--history', 'Lamp')).stderr).toContain('No number has been read');
  expect((await check(productPage(119))).watches).toMatchObject([{ status: 'new', reading: { value: 119 } }]);
  expect((await check(productPage(129, false))).statuses).toEqual(['same']);
  const [watch] = (await check(productPage(89))).watches;
  expect(watch).toMatchObject({ status: 'changed', summary: FALL, movement: { before: { value: 129 } } });
  expect(readFileSync(watch.page, 'utf8')).toMatch(/<ins[^>]*>€?89/);
  expect(readFileSync(`${list.home}/news.atom`, 'utf8')).toContain(FALL);

  const { stdout } = await list.start('--history', 'lamp');
  expect(
    stdout
      .trimEnd()
      .replace(/\d{4}-\S+Z/g, 'TIME')
      .split('\r\n'),
  ).toEqual([
    'time,value,currency,availability',
    'TIME,119,EUR,in-stock',
    'TIME,129,EUR,out-of-stock',
    'TIME,89,EUR,in-stock',
  ]);
});

test('diff --track price compares nothing else', async () => {
  const home = scratch({
    'a.html': productPage(129, false),
    'b.html': productPage(89),
    'c.html': productPage(89, true, 'A new review'),
    'd.html': '<p>About us',
  });
  const diff = (...files: string[]) => sitewake(['diff', '--track', 'price', ...files], { home });
  expect(await diff('a.html', 'b.html')).toMatchObject({ status: 1, stdout: `${FALL}\n` });
  expect(await diff('b.html', 'c.html')).toMatchObject({ status: 0, stdout: 'No changes.\n' });
  expect(await diff('b.html', 'd.html')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No price was found in d.html'),
  });
});

test('a price’s history in a store of version 1 opens whole', async () => {
  const home = scratch();
  cpSync(join(import.meta.dirname, '../../fixtures/formats/price-history-1'), home, { recursive: true });
  const { stdout } = await sitewake(['watch', '--store', 'store', '--history', 'Lamp'], { home });
  expect(stdout).toMatch(/2027-01-01T23:16:34.104Z,129,EUR,out-of-stock\s+2027-01-01T23:16:34.631Z,89,EUR,in-stock/);
});
