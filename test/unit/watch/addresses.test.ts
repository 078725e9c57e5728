import fc from 'fast-check';
import { expect, test } from 'vitest';
import { imageFetcherFor } from '../../../native-host/watch/image-fetcher.ts';
import { areSameAddresses } from '../../../shared/diff/noise/same-address.ts';
import { replyWith } from '../../../shared/net/fetcher.ts';
import { DAY } from '../../../shared/text/duration.ts';
import { checkWatch } from '../../../shared/watch/check/check.ts';
import { findVolatileBlocks } from '../../../shared/watch/check/volatile-blocks.ts';
import { volatilePatterns } from '../../../shared/watch/state.ts';
import { compare, snapshot } from '../../support/compare.ts';
import { startSite } from '../../support/servers/site.ts';

const bytes = (text) => new TextEncoder().encode(text);

/** Each call is one check, whose fetches get the given pages in turn. `images` has the content of each path. */
function watching(images = {}, settings = {}) {
  const watch = { url: 'https://pier.test/', name: 'Pier', ...settings };
  const run = { now: 0, state: {}, baseline: undefined, imageRequests: [], check };
  async function imageFetcher({ url }) {
    run.imageRequests.push(url);
    const content = images[new URL(url).pathname];
    return content ? replyWith(url, bytes(content), 'image/png') : replyWith(url, bytes('Not here'), 'text/html');
  }
  async function check(...pages) {
    const fetcher = async () => {
      const page = pages.shift();
      if (page instanceof Error) throw page;
      fetches++;
      return replyWith(watch.url, bytes(page), 'text/html');
    };
    let fetches = 0;
    const context = { fetcher, imageFetcher, now: () => run.now, refetchPauseMs: 0 };
    const outcome = await checkWatch({ watch, state: run.state, baseline: async () => run.baseline }, context);
    Object.assign(run, { state: outcome.state, baseline: outcome.snapshot ?? run.baseline });
    return { ...outcome, told: `${outcome.status} after ${fetches}` };
  }
  return run;
}

const links = (offer, rota = 1) =>
  `<p><a href="/view?n=${offer}">Offer</a><p><a href="/view?n=${rota}">Rota</a><p>Open all year`;

test('a part that differs again is volatile, and is remembered and then tested anew', async () => {
  const run = watching();
  await run.check(links(10));
  const learned = await run.check(links(11), links(12));
  expect(learned).toMatchObject({ told: 'same after 2', alerts: [] });
  expect(learned.minor[0].after).toBe('Offer [link: https://pier.test/view?n=11]');
  expect(volatilePatterns(run.state, 0)).toEqual(['https://pier.test/view?n=*']);
  expect((await run.check(links(13), links(14))).told).toBe('same after 1');
  run.now = 8 * DAY;
  expect((await run.check(links(15), links(16))).told).toBe('same after 2');
  run.now = 16 * DAY;
  expect((await run.check(links(17), links(17))).told).toBe('changed after 2');
  expect(run.state.volatileAddresses).toBeUndefined();
});

test('a volatile link hides no other link of the same form', async () => {
  const { check } = watching();
  await check(links(10));
  const { comparison } = await check(links(11, 2), links(12, 2));
  expect(comparison.changes.map(({ after }) => after)).toEqual(['Rota [link: https://pier.test/view?n=2]']);
  expect((await check(links(13, 3), links(14, 3))).status).toBe('changed');
});

test('only the part that differs again is volatile', async () => {
  const page = (seal, file) => `<a href="/get/${seal}/${file}.pdf">Menu</a>`;
  const { check } = watching();
  await check(page(1, 'may'));
  expect((await check(page(2, 'may'), page(3, 'may'))).status).toBe('same');
  expect((await check(page(4, 'june'), page(5, 'june'))).status).toBe('changed');
});

test('a volatile part of a wrapped address leaves its target watched', async () => {
  const page = (act, visit) => `<a href="/out?to=${encodeURIComponent(`https://law.test/${act}?n=${visit}`)}">Act</a>`;
  const { check } = watching();
  await check(page('old', 1));
  expect((await check(page('old', 2), page('old', 3))).status).toBe('same');
  expect((await check(page('new', 4), page('new', 5))).status).toBe('changed');
});

test('new words need no second fetch, and a second fetch that fails hides nothing', async () => {
  const { check } = watching();
  await check(links(10));
  expect((await check(`${links(11)} but May`, links(12))).told).toBe('changed after 1');
  expect((await check(`${links(12)} but May`, new Error('Reset'))).status).toBe('changed');
});

test('a release that only some servers have yet is reported once they all do', async () => {
  const page = (version) => `<a href="/tool-${version}.zip">Download</a>`;
  const { check } = watching();
  await check(page('1.2'));
  expect((await check(page('1.3'), page('1.2'))).status).toBe('same');
  expect((await check(page('1.3'), page('1.3'))).status).toBe('changed');
});

test('a block is not offered for ignoring when only its address differs', async () => {
  const page = (visit) => snapshot(`${links(visit)}<p>Visitor ${visit}`);
  expect(await findVolatileBlocks(page(10), page(11), {})).toMatchObject([{ after: 'Visitor 11' }]);
});

const picture = (address) => `<p>Tides<img alt="Chart" src="${address}">`;

test.for([
  ['a dated folder with the same bytes', '/03-04/chart.png', '/03-11/chart.png', 'A', 'A', 'same'],
  ['a dated folder with other bytes', '/03-04/chart.png', '/03-11/chart.png', 'A', 'B', 'changed'],
  ['a dated folder whose images are gone', '/03-04/chart.png', '/03-11/chart.png', '', '', 'changed'],
  ['a hash with the same bytes', '/chart.5f3c9a0e.png', '/chart.b82e47d1.png', 'A', 'A', 'same'],
  ['a hash with other bytes', '/chart.5f3c9a0e.png', '/chart.b82e47d1.png', 'A', 'B', 'changed'],
])('an image in doubt: %s', async ([, before, after, older, newer, status]) => {
  const { check } = watching({ [before]: older, [after]: newer });
  await check(picture(before));
  expect((await check(picture(after), picture(after))).status).toBe(status);
});

test('an image that is replaced under its path is compared with its remembered digest', async () => {
  const images = { '/chart.png': 'A' };
  const { check } = watching(images);
  const at = async (version) => (await check(...Array(2).fill(picture(`/chart.png?v=${version}`)))).status;
  const statuses = [await at(1), await at(2), await at(3)];
  images['/chart.png'] = 'B';
  expect([...statuses, await at(4)]).toEqual(['new', 'changed', 'same', 'changed']);
});

test('a public page cannot have an image fetched from loopback, by its address or by a name', async () => {
  const site = await startSite({ '/1/chart.png': 'A' });
  const run = watching();
  await run.check(picture(site.url('/1/chart.png')));
  await run.check(...Array(2).fill(picture(site.url('/2/chart.png'))));
  expect(run.imageRequests).toEqual([]);

  // The page's own host is only looked up, and never connected to.
  const resolve = async (name) => [{ address: name === 'pier.test' ? '203.0.113.5' : '127.0.0.1', family: 4 }];
  const fetcher = imageFetcherFor({ watch: { url: 'https://pier.test/', name: 'Pier' } }, { resolve });
  await expect(fetcher({ url: site.url('/1/chart.png', 'inside.test') })).rejects.toMatchObject({
    code: 'private-address',
  });
  expect(site.requests).toEqual([]);
  await site.stop();
});

test('a state that was seen before is known again under other tokens', async () => {
  const page = (text, token) => `<p>${text}<img src="/pier.jpg?zq=${token}">`;
  const { check } = watching({}, { conditions: { skipSeen: true } });
  await check(page('Open', '7c1e0b5293aa'));
  expect((await check(page('Closed', 'e94d7f102b6c'))).status).toBe('changed');
  expect((await check(page('Open', '0c13f87e6b22'))).status).toBe('same');
});

test('random tokens are minor on several links, and count where they alone name the target', () => {
  const random = fc.noBias(fc.integer({ min: 0, max: 255 }));
  const token = fc.array(random, { minLength: 16, maxLength: 16 }).map((each) => Buffer.from(each));
  fc.assert(
    fc.property(token, token, fc.constantFrom('hex', 'base64url'), (a, b, encoding) => {
      const [one, other] = [a.toString(encoding), b.toString(encoding)];
      const page = (value) => `<a href="/a?zq=${value}">A</a> <a href="/b?zq=${value}">B</a>`;
      expect(compare(page(one), page(other))).toMatchObject({ changed: false, minor: { length: 2 } });
      expect(areSameAddresses([{ before: `/view?zq=${one}`, after: `/view?zq=${other}` }])).toEqual([false]);
    }),
  );
});
