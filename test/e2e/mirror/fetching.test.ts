import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runMirror } from '../../../native-host/mirror/run-mirror.ts';
import { sitewake } from '../../support/command.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { failing, linksTo, newCopy, redirect, typed } from '../../support/mirror.ts';
import { scratch } from '../../support/scratch.ts';

const quietly = (confirm = async () => false) => ({ signal: new AbortController().signal, emit() {}, confirm });

test('scope, globs, sitemaps and sizes decide what is fetched, and the summary says why', async () => {
  const site = await siteOf({
    '/docs/': linksTo('a', 'A.ZIP', 'drafts/x', 'a?sort=up', 'big.bin', '/blog/post', '/shop/', 'secret'),
    '/robots.txt': 'User-agent: *\nDisallow: /docs/secret\nSitemap: /maps.xml',
    '/docs/big.bin': randomBytes(3000),
    '*': 'Page',
  });
  site.routes['/maps.xml'] = `<sitemapindex><sitemap><loc>${site.url('/map.gz')}</loc></sitemap></sitemapindex>`;
  site.routes['/map.gz'] = gzipSync(
    `<urlset><url><loc> ${site.url('/docs/lone?a&amp;b')} </loc></url><url><loc>${site.url('/far')}</loc></url></urlset>`,
  );
  const copy = newCopy();
  const summary = await copy.mirror(
    site.url('/docs/'),
    '--exclude',
    '*.zip,drafts/*',
    '--exclude',
    '*sort=*',
    '--include',
    '/blog',
    '--sitemaps',
    '--max-size',
    '2k',
  );
  expect(copy.files()).toEqual([
    'blog/post.html',
    'docs/a.html',
    'docs/index.html',
    'docs/lone_a_b.html',
    'index.html',
  ]);
  expect(summary.skipped.map(({ code }) => code)).toEqual(['ignored', 'ignored', 'ignored', 'over-size', 'robots']);
  expect(summary).toMatchObject({ status: 0, outside: 2 });
});

test('a robots.txt that leaves only the start page is reported, and that page has its needs', async () => {
  const site = await siteOf({
    '/': `${linksTo('a')}<img src=p.png>`,
    '/p.png': 'P',
    '/robots.txt': 'User-agent: *\nDisallow: /',
  });
  const home = scratch();
  const { stdout, status } = await sitewake(['mirror', site.url()], { home });
  expect([status, stdout]).toEqual([0, expect.stringContaining('robots.txt leaves only the start page')]);
  expect(readFileSync(join(home, '127.0.0.1/p.png'), 'utf8')).toBe('P');
});

test('a start that fails leaves no folder, and a wrong call is named', async () => {
  const site = await siteOf({});
  const home = scratch();
  expect(await sitewake(['mirror', site.url(), 'copy'], { home })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('404'),
  });
  expect(existsSync(join(home, 'copy'))).toBe(false);
  expect(await sitewake(['mirror', site.url(), '--rate', 'fast'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not a size'),
  });
});

test('a password and headers reach their own origin alone, and no file', async () => {
  const other = await siteOf({ '*': typed('image/png', 'P') });
  const site = await siteOf({
    '/': `<img src="${other.url('/a')}"><img src="/away">`,
    '/away': redirect(other.url('/b')),
  });
  const copy = newCopy();
  const summary = await copy.mirror(site.url().replace('//', '//ann:s3cret@'), '--header', 'X-Key: k3y');
  expect(site.requests.map(({ headers }) => [headers.authorization, headers['x-key']])).toEqual(
    Array(3).fill([`Basic ${btoa('ann:s3cret')}`, 'k3y']),
  );
  expect(other.requests).toHaveLength(2);
  const seen = [
    other.requests.map(({ headers }) => headers),
    summary,
    [...copy.files(), '.sitewake/records.jsonl'].map(copy.read),
  ];
  expect(JSON.stringify(seen)).not.toMatch(/s3cret|k3y|Basic/);
});

test('it goes through a proxy', async () => {
  const site = await siteOf({});
  const proxy = await siteOf({ '*': typed('text/html', 'Relayed') });
  const copy = newCopy();
  await copy.mirror(site.url(), '--proxy', `127.0.0.1:${proxy.port}`);
  expect([copy.read('index.html'), site.requests]).toEqual(['Relayed', []]);
});

test('a large file resumes after a break and after a kill, but not once it has changed', async () => {
  let [content, etag] = [randomBytes(400_000), '"1"'];
  const starts: number[] = [];
  let breaks = ['cut', 'stall'];
  const site = await siteOf({
    '/film.bin': (request, response) => {
      const from = request.headers['if-range'] === etag ? Number(/\d+/.exec(request.headers.range)[0]) : 0;
      starts.push(from);
      const range = from && { 'content-range': `bytes ${from}-${content.length - 1}/${content.length}` };
      response.writeHead(from ? 206 : 200, {
        etag,
        'content-type': 'video/mp4',
        'content-length': content.length - from,
        ...range,
      });
      const fault = breaks.shift();
      if (!fault) response.end(content.subarray(from));
      else response.write(content.subarray(from, from + 100_000), () => fault === 'cut' && response.socket.end());
    },
  });
  async function killThenFinish(between = () => {}) {
    const copy = newCopy();
    const running = copy.start(site.url('/film.bin'));
    await expect.poll(() => breaks.length === 0 && existsSync(join(copy.folder, '.sitewake/records.jsonl'))).toBe(true);
    running.child.kill('SIGKILL');
    await running;
    between();
    await copy.mirror(site.url('/film.bin'));
    expect(readFileSync(join(copy.folder, 'film.bin.mp4')).equals(content)).toBe(true);
  }
  await killThenFinish();
  expect(starts.map((from) => from > 0)).toEqual([false, true, true]);
  breaks = ['stall'];
  await killThenFinish(() => {
    [content, etag] = [randomBytes(400_000), '"2"'];
  });
});

test('bombs, loops and deep nesting cost only their own page', async () => {
  const site = await siteOf({
    '/': linksTo('bomb', 'loop', 'deep', 'ftp'),
    '/bomb': typed('text/html', gzipSync(Buffer.alloc(40_000_000), { level: 1 }), { 'content-encoding': 'gzip' }),
    '/loop': redirect('/loop2'),
    '/loop2': redirect('/loop'),
    '/ftp': redirect('file:///nowhere'),
    '/deep': `${'<div>'.repeat(100_000)}${linksTo('end')}`,
    '/end': 'End',
  });
  const copy = newCopy();
  const { failed } = await copy.mirror(site.url());
  expect(failed.map(({ code }) => code).sort()).toEqual(['bad-redirect', 'redirect-loop', 'too-large']);
  expect(copy.files()).toEqual(['deep.html', 'end.html', 'index.html']);
});

test('limits of pages, total size and rate hold', async () => {
  const site = await siteOf({
    '*': (request, response) => typed('text/html', linksTo(`${request.url}1`).padEnd(1000))(request, response),
  });
  expect(await newCopy().mirror(site.url(), '--max-pages', '3')).toMatchObject({
    downloaded: 3,
    skipped: [{ code: 'limit' }],
  });
  const began = performance.now();
  expect(await newCopy().mirror(site.url(), '--max-total', '4000', '--rate', '4000')).toMatchObject({
    bytes: 4000,
    stopped: true,
  });
  // Only a lower bound, which a busy machine cannot break.
  expect(performance.now() - began).toBeGreaterThan(600);
});

async function membersSite() {
  const state = { signedIn: true, guest: redirect('/login') };
  const members = (html: string) => (request, response) =>
    (state.signedIn && request.headers.cookie === 'id=c00kie'
      ? typed('text/html', `${html}<a href="/bye">Sign out</a>`)
      : state.guest)(request, response);
  const site = await siteOf({
    '/': members(`${linksTo('inbox', 'admin', 'logout.php', 'post/1/delete', 'index.php?action=vote', 'x?csrf_token=1', 'how-to-delete-files')}
      <a href="y" rel="nofollow">y</a><a href="z" data-method="post">z</a>`),
    '/inbox': members('Private letters'),
    '/how-to-delete-files': members('Guide'),
    '/admin': failing(403),
    '/login': '<title>Sign in</title><form><input type=password></form>',
  });
  const cookies = join(scratch({ 'cookies.txt': '127.0.0.1\tFALSE\t/\tFALSE\t0\tid\tc00kie\n' }), 'cookies.txt');
  const copy = newCopy();
  return { site, state, copy, update: () => copy.mirror(site.url(), '--cookies', cookies) };
}

test('with a login it leaves alone what could act for the user, and never stores the cookies', async () => {
  const { site, copy, update } = await membersSite();
  expect(await update()).toMatchObject({ stopped: false, failed: [{ status: 403 }] });
  expect([...new Set(site.requests.map(({ url }) => url))].sort()).toEqual([
    '/',
    '/admin',
    '/how-to-delete-files',
    '/inbox',
    '/robots.txt',
  ]);
  expect(copy.read('.sitewake/records.jsonl')).not.toContain('c00kie');
  expect(await copy.mirror(site.url())).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('with your login'),
  });
});

test.for([
  ['a redirect', redirect('/login')],
  ['a 401', failing(401)],
  ["a guest's page", typed('text/html', `<p>${'Welcome, stranger. '.repeat(50)}`)],
])("signed out by %s, it stops and the members' pages stay", async ([, guest]) => {
  const { state, copy, update } = await membersSite();
  await update();
  const before = copy.files().map(copy.read);
  Object.assign(state, { signedIn: false, guest });
  expect(await update()).toMatchObject({
    stopped: true,
    notes: expect.arrayContaining([expect.stringContaining('signed out')]),
  });
  expect(copy.files().map(copy.read)).toEqual(before);
});

test('a page as the user sees it is saved in place of what the server sends', async () => {
  const site = await siteOf({ '/app': 'Loading', '/p.png': 'P' });
  const copy = newCopy();
  const job = { kind: 'mirror', urls: [site.url('/app#tab')], folder: copy.folder, level: 1 };
  await runMirror(job, quietly(), { rendered: '<p>Drawn<img src="/p.png">' });
  expect(copy.read('app.html')).toBe('<p>Drawn<img src="p.png">');
  expect(site.requests.map(({ url }) => url)).toEqual(['/p.png']);
});

test('pages from several sites get a list, on which titles stay text', async () => {
  const [one, two] = [
    await siteOf({ '/': '<title>&lt;b>One</title>' }),
    await siteOf({ '/two': '<title>Two</title>' }),
  ];
  const copy = newCopy();
  await runMirror(
    { kind: 'mirror', urls: [one.url(), two.url('/two'), two.url('/gone')], folder: copy.folder, level: 1 },
    quietly(),
  );
  expect(copy.read('index.html')).toMatch(/&lt;b&gt;One.*_sites.*>Two<.*not saved/s);
  expect(copy.files()).toHaveLength(3);
});

test('a Refresh header is followed, and leads on from the copy too', async () => {
  const site = await siteOf({
    '/': linksTo('wait'),
    '/wait': typed('text/html', '', { refresh: '0; url=/there?a=1&b="2"' }),
    '/there': 'There',
  });
  const copy = newCopy();
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 3, failed: [] });
  expect(copy.read('wait.html')).toBe('<meta http-equiv="refresh" content="0; url=there_a=1_b=_2_.html">');
});
