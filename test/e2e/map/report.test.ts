import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';

async function serve(routes) {
  const site = await startSite(routes);
  onTestFinished(site.stop);
  return site;
}
const answer =
  (status: number, headers = {}) =>
  (_request, response) =>
    response.writeHead(status, headers).end();
const faultsIn = ({ stdout }) => JSON.parse(stdout).faults.map(({ kind, url }) => `${kind} ${url}`);

test('guards of other sites and lesser faults are reported, and fail only a strict check', async () => {
  const other = await serve({ '/a': answer(999), '/b': answer(403, { 'cf-mitigated': 'challenge' }) });
  const site = await serve({
    '/': `<title>\u009b31m\u202e</title><link rel=dns-prefetch href="${other.url('/')}"><a href=${other.url('/a')}>A</a><a href=${other.url('/b')}>B</a>
      <a href=/old>Rules</a><a href=/rules#night>Night</a>`,
    '/old': answer(301, { location: '/rules' }),
    '/rules': '<h2 id=day>',
    '/robots.txt': 'Sitemap: /map.xml.gz',
  });
  site.routes['/map.xml.gz'] = gzipSync(`<urlset><url><loc>${site.url('/alone')}</loc></url></urlset>`);
  const args = ['map', site.url('/'), '--outside', '--resources', '--json'];
  const run = await sitewake(args);
  expect(faultsIn(run)).toEqual([
    `anchor ${site.url('/rules#night')}`,
    `redirect ${site.url('/old')}`,
    `orphan ${site.url('/alone')}`,
    `blocked ${other.url('/a')}`,
    `blocked ${other.url('/b')}`,
  ]);
  expect([run.status, (await sitewake([...args, '--strict'])).status]).toEqual([0, 1]);
  expect(run.stdout).toContain('"title": "\\u009b31m\\u202e"');
});

test('--again asks only for what failed, and --report saves what is left', async () => {
  const cwd = scratch();
  const site = await serve({
    '/': '<a href=/fine></a><a href=/late></a><a href=/bad>=Odd</a>',
    '/fine': '',
    '/bad': answer(400),
  });
  expect((await sitewake(['map', site.url('/'), '-o', 'a.iod'], { cwd })).stdout).toMatch(
    /\nSaved the map as a.iod.\n$/,
  );
  site.routes['/late'] = 'Here now';
  site.requests.length = 0;
  expect(await sitewake(['map', site.url('/'), '--again', 'a.iod', '--report', 'a.csv'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/\nSaved the report as a.csv.\n$/),
  });
  expect(
    site.requests
      .map(({ url }) => url)
      .filter((url) => !/robots|no-such-page/.test(url))
      .sort(),
  ).toEqual(['/bad', '/late']);
  expect(readFileSync(join(cwd, 'a.csv'), 'utf8').split('\r\n').slice(1)).toEqual([
    `broken,${site.url('/bad')},400,The server answered 400: it does not accept the request.,${site.url('/')},'=Odd,,`,
    '',
  ]);
});

test('a folder is checked as a static host serves it, each file of it, and without the network', async () => {
  const other = await serve({});
  const cwd = scratch({
    'secret.html': '',
    'public/index.html': `<link rel=stylesheet href=/s.css><a href=about>1</a><a href=guide#tides>2</a><a href=About.html>3</a><a href="a%20b%23.html?x"></a>
      <a href="/..%2Fsecret.html"></a><a href=empty/></a><img src=linked.png><img src=${other.url('/x.png')}><a href=${other.url('/')}></a>`,
    'public/s.css': 'p { background: url(lost.png) }',
    'public/about.html': '',
    'public/a b#.html': '',
    'public/empty/x.png': '',
    'public/guide/index.html': '<h1 id=knots>',
    'public/unlinked.html': '<a href=gone.html>Gone</a>',
    'public/robots.txt': 'User-agent: *\nDisallow: /',
  });
  symlinkSync('empty/x.png', join(cwd, 'public/linked.png'));
  const run = await sitewake(['map', 'public', '--json'], { cwd });
  const broken = ['/..%2Fsecret.html', '/About.html', '/empty/', '/gone.html', '/lost.png'];
  expect(faultsIn(run)).toEqual([...broken.map((path) => `broken ${path}`), 'anchor /guide#tides']);
  expect([run.status, other.requests]).toEqual([1, []]);
});

test('an app of one empty page answers for its routes, and an error page is no page of the site', async () => {
  const cwd = scratch({
    'index.html': '<a href=/guide/install></a><a href=/chart.png></a><script></script>',
    '404.html': '<a href=relative></a><img src=x.png>',
  });
  expect(faultsIn(await sitewake(['map', '.', '--render', 'never', '--json'], { cwd }))).toEqual(['broken /chart.png']);
});

test('with --base, full addresses and the sitemap count as the folder’s own', async () => {
  const base = 'https://127.0.0.1/docs/';
  const cwd = scratch({
    'index.html': `<a href=${base}gone></a><a href=/docs/a.html></a><a href=/blog/></a>`,
    'a.html': '',
    'b.html': '',
    'sitemap.xml': `<urlset>${['', 'a.html', 'b.html'].map((name) => `<url><loc>${base}${name}</loc></url>`).join('')}</urlset>`,
  });
  const run = await sitewake(['map', '.', '--base', base.slice(0, -1), '--json'], { cwd });
  expect(faultsIn(run)).toEqual([`broken ${base}gone`, `orphan ${base}b.html`]);
});

test.each([
  [['./nowhere'], 'There is no folder ./nowhere.'],
  [['./site/index.html'], 'is a file'],
  [['./empty'], 'holds no HTML file'],
  [['./site', '--report', 'a.txt'], '.csv, .html or .json'],
])('a wrong call names its cause: %j', async (args, cause) => {
  const cwd = scratch({ 'site/index.html': '', 'empty/a.txt': '' });
  expect(await sitewake(['map', ...args], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
