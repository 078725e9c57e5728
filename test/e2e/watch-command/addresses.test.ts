import { afterAll, expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite();
afterAll(site.stop);
const serve = (type, body) => (_request, response) => response.writeHead(200, { 'content-type': type }).end(body());

test.concurrent('a watch learns a volatile part, shows it, and fetches only once from then on', async () => {
  let visits = 0;
  site.routes['/offer'] = serve('text/html', () => `<p>Ferries: <a href="/book/${++visits}">Book</a>`);
  const list = watchList(`URL = ${site.url('/offer')}`);
  await list.check();
  const [learned] = (await list.check()).watches;
  expect(learned).toMatchObject({ status: 'same', volatile: [site.url('/book/*')] });
  expect(learned.minor).toEqual([
    { kind: 'changed', before: `Book [link: ${site.url('/book/1')}]`, after: `Book [link: ${site.url('/book/2')}]` },
  ]);
  expect((await list.start()).stdout).toContain(`does not count: ${site.url('/book/*')}`);
  expect(visits).toBe(4);
});

test.concurrent('an image that only moved raises no alert, and its requests carry no secret', async () => {
  let day = '03-04';
  site.routes['/chart'] = serve('text/html', () => `<p>Tides <img alt="Chart" src="/${day}/chart.png">`);
  for (const each of ['03-04', '03-11']) site.routes[`/${each}/chart.png`] = serve('image/png', () => 'A');
  const list = watchList(`URL = ${site.url('/chart')}\nHeader = X-Key: s3cret`);
  await list.check();
  day = '03-11';
  expect((await list.check()).watches).toMatchObject([{ status: 'same', minor: { length: 1 } }]);
  const images = site.requests.filter(({ url }) => url.endsWith('.png'));
  expect(images.map(({ headers }) => headers['x-key'])).toEqual([undefined, undefined]);
});

test.concurrent('diff --json lists what differs but does not count', async () => {
  const page = (token) => `<img alt="Pier" src="/pier.jpg?zq=${token}">`;
  const home = scratch({ 'old.html': page('7c1e0b5293aa'), 'new.html': page('e94d7f102b6c') });
  const { status, stdout } = await sitewake(['diff', '--json', 'old.html', 'new.html'], { home });
  expect(status).toBe(0);
  expect(JSON.parse(stdout).minor).toMatchObject([{ after: '[image: Pier, /pier.jpg?zq=e94d7f102b6c]' }]);
});
