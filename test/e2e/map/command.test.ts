import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { LIMITS } from '../../../shared/limits.ts';
import { readIod } from '../../../shared/map/map-file.ts';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

const redirect = (location: string) => (_request, response) => response.writeHead(301, { location }).end();
const other = await startSite({ '/': '<a href=/deeper>On</a>' });
const site = await startSite({
  '/': `<title>Harbour</title><IOD4 SHOUT="Ahoy &amp; \u001b[31mwelcome"><img src=lost.png><a href=tides>1</a><a href="tides#high">2</a>
    <a href=old>3</a><a href="${other.url('/')}">4</a><a href="${other.url('/gone')}">5</a><a href=private/log>6</a><a href=mailto:a@b.test>7</a>`,
  '/tides': redirect('/tides/'),
  '/tides/': '<title>Tides</title><a href=/>Home</a><a href=/wreck>Wreck</a><a href=chart.pdf>Chart</a>',
  '/tides/chart.pdf': '%PDF',
  '/old': redirect('/wreck'),
  '/robots.txt': 'User-agent: *\nDisallow: /private/',
});
afterAll(() => Promise.all([site.stop(), other.stop()]));
beforeEach(() => {
  site.requests.length = other.requests.length = 0;
});

async function map(args: string[] = [], options = {}) {
  const outcome = await sitewake(['map', site.url('/'), '--json', ...args], options);
  const json = JSON.parse(outcome.stdout.replaceAll(site.url(''), '').replaceAll(other.url(''), 'other'));
  return { ...outcome, json, seen: json.pages.map(({ url, status }) => `${status} ${url}`).sort() };
}

test('it gives each page with its links, past redirects, and leaves other sites and robots.txt alone', async () => {
  const { json, seen, status } = await map();
  expect(status).toBe(1);
  expect(seen).toEqual(['200 /', '200 /tides/', '200 /tides/chart.pdf', '404 /wreck']);
  expect(json.pages[0]).toEqual({
    url: '/',
    status: 200,
    title: 'Harbour',
    shout: 'Ahoy & \u001b[31mwelcome',
    links: ['/tides/', '/wreck', 'other/', 'other/gone', '/private/log'],
  });
  expect(json.skipped).toEqual([{ url: '/private/log', problem: expect.stringContaining('robots.txt') }]);
  expect(other.requests).toEqual([]);
});

test('it names broken links with the pages that hold them, and saves a map', async () => {
  const cwd = scratch();
  const { stdout } = await sitewake(['map', site.url('/'), '-o', 'harbour.iod'], { cwd });
  expect(stdout).toContain(`Broken: ${site.url('/wreck')}\n  The server answered 404`);
  expect(stdout).toContain(
    `linked from ${site.url('/')} as ${site.url('/old')} (“3”)\n  linked from ${site.url('/tides/')} (“Wreck”)\n`,
  );
  expect(stdout).toContain(`robots.txt asks crawlers to keep out.\n  ${site.url('/private/log')}\n`);
  expect(stdout).not.toContain('\u001b');
  expect(readIod(readFileSync(join(cwd, 'harbour.iod'), 'utf8'), 'harbour.iod')[0].title).toBe('Harbour');
});

test('level 1 is the page alone', async () => {
  expect(await map(['--level', '1'])).toMatchObject({ seen: ['200 /'], status: 0 });
});

test('outside links and resources are checked when asked for, and not followed', async () => {
  const { seen } = await map(['--outside', '--resources']);
  expect(seen).toEqual(expect.arrayContaining(['200 other/', '404 other/gone', '404 /lost.png']));
  expect(other.requests.map(({ url }) => url)).not.toContain('/deeper');
});

test('IGNORE.TXT counts from the current and the configuration folder, and what it skips is counted', async () => {
  const home = scratch({ '.config/sitewake/IGNORE.TXT': '.PDF' });
  const cwd = scratch({ 'ignore.txt': '\ufeff/wreck \r\n\r\n' });
  const { seen, status, stderr } = await map([], { home, cwd });
  expect([seen, status]).toEqual([['200 /', '200 /tides/'], 0]);
  expect(stderr).toContain('2 skipped by IGNORE.TXT');
  expect(site.requests.filter(({ url }) => /wreck|pdf/.test(url))).toEqual([]);
});

test('a start that fails, or Ctrl-C, leaves an earlier map as it was', async () => {
  const cwd = scratch({ 'a.iod': 'earlier' });
  const failed = await sitewake(['map', site.url('/wreck'), '-o', 'a.iod'], { cwd });
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining(`Cannot map ${site.url('/wreck')}`) });

  Object.assign(site.routes, { '/slow': '<a href=/stall>On</a>', '/stall': () => undefined });
  const run = sitewake(['map', site.url('/slow'), '-o', 'a.iod'], { cwd });
  await expect.poll(() => site.requests.some(({ url }) => url === '/stall')).toBe(true);
  run.child.kill('SIGINT');
  expect(await run).toMatchObject({ status: 1, stderr: expect.stringContaining('not complete') });
  expect(readFileSync(join(cwd, 'a.iod'), 'utf8')).toBe('earlier');
});

test('pages that loop, lie or nest without end do not stop the rest', async () => {
  Object.assign(site.routes, {
    '/odd': '<a href=/ping>1</a><a href=/short>2</a><a href=/nested>3</a>',
    '/ping': redirect('/pong'),
    '/pong': redirect('/ping'),
    '/short': (_request, response) =>
      response.writeHead(200, { 'content-length': 999, 'content-type': 'text/html', connection: 'close' }).end('<p>'),
    '/nested': `${'<div>'.repeat(100_000)}<a href=/tides/chart.pdf>Chart</a>`,
  });
  const { pages } = JSON.parse((await sitewake(['map', site.url('/odd'), '--json'])).stdout);
  expect(pages.flatMap(({ problem }) => problem ?? []).sort()).toEqual([
    expect.stringMatching(/cut off/),
    expect.stringMatching(/loop/),
  ]);
  expect(pages.at(-1).url).toBe(site.url('/tides/chart.pdf'));
});

test('a compression bomb is named as not read, and the rest is mapped', async () => {
  const bomb = gzipSync(Buffer.alloc(LIMITS.pageBytes + 1, ' '), { level: 1 });
  Object.assign(site.routes, {
    '/mined': '<a href=/bomb>1</a><a href=/tides/chart.pdf>2</a>',
    '/bomb': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html', 'content-encoding': 'gzip' }).end(bomb),
  });
  const { stdout } = await sitewake(['map', site.url('/mined')]);
  expect(stdout).toContain(`unpacks to over 100 times its size.\n  ${site.url('/bomb')}\n`);
  expect(stdout).toContain('2 pages, 2 links, none broken, 1 address not checked.');
});

test.each([
  ['maps', 'it is a folder'],
  ['maps/a.iod/b.iod', 'part of the path is a file'],
])('a file that cannot be written is refused before the crawl: %s', async (path, cause) => {
  const outcome = await sitewake(['map', site.url('/'), '-o', path], { cwd: scratch({ 'maps/a.iod': '' }) });
  expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(site.requests).toEqual([]);
});

test('a wrong address exits 2', async () => {
  expect(await sitewake(['map', 'file:///x'])).toMatchObject({ status: 2, stdout: '' });
});
