import { appendFileSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { HOUR } from '../../../shared/text/duration.ts';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const PAGES = 60;
const CONNECTIONS = 3;

/** A tree of pages with pictures, whose run is signalled when its request number `stopAt` arrives. */
async function harbour({ etags = true, login = '' } = {}) {
  const home = scratch();
  const folder = join(home, '.local/share/sitewake/map');
  const bodies: string[] = [];
  let onRequest: () => boolean;
  const site = await startSite({
    '/robots.txt': '',
    '*'({ url, headers }, response) {
      if (onRequest()) return;
      if (etags && headers['if-none-match']) return response.writeHead(304).end();
      bodies.push(url);
      const page = Number(url.slice(1));
      const links = [2 * page + 1, 2 * page + 2, page >> 2].filter((to) => to < PAGES).map((to) => `<a href=${to}>`);
      response.writeHead(200, { 'content-type': page >= 0 ? 'text/html' : 'image/png', ...(etags && { etag: '"1"' }) });
      response.end(`<title>Berth ${page}</title>${links.join('')}<img src=${page % 7}.png><a href=/ads/${page}>`);
    },
  });
  onTestFinished(site.stop);
  writeFileSync(join(home, 'IGNORE.TXT'), '/ads/');

  async function map({ stopAt = 0, signal = 'SIGKILL' as NodeJS.Signals, args = [] } = {}) {
    const options = ['--json', '--resources', '--connections', `${CONNECTIONS}`, ...args];
    const run = sitewake(['map', site.url('/0').replace('//', `//${login}`), ...options], { home });
    let requests = 0;
    bodies.length = 0;
    onRequest = () => stopAt > 0 && ++requests >= stopAt && (requests > stopAt || run.child.kill(signal));
    const outcome = await run;
    const { pages = [] } = JSON.parse(outcome.stdout.replaceAll(site.url(''), '') || '{}');
    return { ...outcome, bodies: [...bodies], pages: Object.fromEntries(pages.map((page) => [page.url, page])) };
  }
  return { site, map, journals: () => readdirSync(folder).map((name) => join(folder, name)) };
}

test('runs that are killed at random points add up to the whole map', async () => {
  const { site, map, journals } = await harbour();
  const whole = await map();
  const stop = fc.record({ stopAt: fc.integer({ min: 8, max: 15 }), signal: fc.constantFrom('SIGKILL', 'SIGINT') });
  let bodies = 0;
  const stops = fc.sample(stop, 4);
  for (const [round, { stopAt, signal }] of stops.entries()) {
    // Conditional requests count too, so those runs must last longer to get further.
    bodies += (await map({ stopAt: stopAt + 15 * round, signal })).bodies.length;
    appendFileSync(journals()[0], '{"format":"sitewake-map-journal","vers');
  }
  site.requests.length = 0;
  const last = await map();
  expect(last.pages).toEqual(whole.pages);
  expect([last.status, journals()]).toEqual([0, []]);
  expect(last.stderr).toContain(whole.stderr);
  // A stop loses what was under way or not yet noted, and the next run asks for the start again.
  expect(bodies + last.bodies.length).toBeLessThanOrEqual(whole.bodies.length + stops.length * (2 * CONNECTIONS + 1));
  expect(last.bodies.length).toBeLessThan(whole.bodies.length);

  expect(site.requests.map(({ url }) => url)).toEqual(expect.arrayContaining(Object.keys(last.pages)));
  expect((await map()).bodies).toHaveLength(whole.bodies.length);
});

/** One request at a time, so that the first pages are sure to have been noted. */
const interruption = { stopAt: 30, signal: 'SIGINT' as const, args: ['--connections', '1'] };

test.each([false, true])('what has gone or moved since a kill is found out (ETags: %s)', async (etags) => {
  const { site, map } = await harbour({ etags });
  await map({ ...interruption, signal: 'SIGKILL' });
  site.routes['/1'] = (_, response) => response.writeHead(404).end();
  site.routes['/5'] = (_, response) => response.writeHead(302, { location: '/new' }).end();
  const { pages, status } = await map();
  expect([status, pages['/1'].status, pages['/5'], pages['/new'].status]).toEqual([1, 404, undefined, 200]);
});

test('a link that was broken is looked at again from both ends', async () => {
  const { site, map } = await harbour();
  const missing = (_, response) => response.writeHead(404).end();
  Object.assign(site.routes, { '/1': '<a href=typo></a><a href=late></a>', '/typo': missing, '/late': missing });
  expect((await map(interruption)).stderr).toContain('2 broken links');
  Object.assign(site.routes, { '/1': '<a href=late></a>', '/late': 'Here now' });
  expect(await map()).toMatchObject({ status: 0, pages: { '/1': { links: ['/late'] }, '/late': { status: 200 } } });
});

test('with a password, a run that carries on leaves alone a link whose words say that it acts', async () => {
  const { site, map } = await harbour({ login: 'ann:secret@' });
  site.routes['/1'] = '<a href=/x/5>Delete</a>';
  await map(interruption);
  await map();
  expect(site.requests.map(({ url }) => url)).not.toContain('/x/5');
});

test('--afresh and other options take nothing over', async () => {
  const { map } = await harbour();
  expect((await map(interruption)).stderr).toContain('The same command carries on');
  for (const args of [['--level', '3'], ['--afresh']]) expect((await map({ args })).bodies).toContain('/1');
});

test('a journal of version 1 is carried on from for six hours, and a newer one is refused', async () => {
  const { site, map, journals } = await harbour();
  const fixture = readFileSync('test/fixtures/formats/map-journal-1.jsonl', 'utf8');
  async function after(hours: number, version = 1) {
    await map(interruption);
    expect(statSync(journals()[0]).mode & 0o777).toBe(0o600);
    const line = JSON.parse(fixture.replaceAll('https://harbour.example', site.url('')));
    writeFileSync(journals()[0], JSON.stringify({ ...line, version, etag: '"1"', at: Date.now() - hours * HOUR }));
    return map();
  }
  expect((await after(5)).pages).toMatchObject({
    '/1': { title: 'Tides', shout: 'Ahoy' },
    '/chart.png': { status: 200 },
  });
  expect((await after(7)).pages['/1'].title).toBe('Berth 1');
  expect(await after(0, 2)).toMatchObject({ status: 2, stderr: expect.stringContaining('newer Sitewake') });
  expect(journals()).toHaveLength(1);
});
