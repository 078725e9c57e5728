import { readdirSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { failing, filesIn, linksTo, newCopy, redirect, tagged, typed } from '../../support/mirror.ts';
import { scratch } from '../../support/scratch.ts';

test('an update restores files that were emptied, cut, zeroed or edited, and fetches no other', async () => {
  const pages = ['emptied', 'cut', 'zeroed.bin', 'edited', 'touched'];
  const site = await siteOf({
    '/docs/': tagged(`${linksTo(...pages)}<script type=module src=m.js></script>`),
    '/docs/emptied': tagged(linksTo('cut')),
    '/docs/cut': typed('text/html', '<p>No validator here</p>'),
    '/docs/zeroed.bin': tagged('12345678', 'application/octet-stream'),
    '/docs/edited': tagged('<p>18 euros'),
    '/docs/touched': tagged('<p>As it was'),
    '/docs/m.js': tagged('export {}', 'text/javascript'),
  });
  const copy = newCopy();
  await copy.mirror(site.url('/docs/'));
  const whole = copy.files().map(copy.read);
  const at = (path: string) => join(copy.folder, path);
  for (const path of ['docs/emptied.html', 'index.html', 'sitewake-modules.js']) truncateSync(at(path));
  truncateSync(at('docs/cut.html'), 9);
  writeFileSync(at('docs/zeroed.bin'), Buffer.alloc(8));
  writeFileSync(at('docs/edited.html'), '<p>81 euros');
  utimesSync(at('docs/touched.html'), 1, 1);

  // The damage outlasts a run that cannot repair it.
  const { '/docs/edited': edited } = site.routes;
  site.routes['/docs/edited'] = failing(404);
  expect(await copy.mirror(site.url('/docs/'))).toMatchObject({ status: 1, downloaded: 3, unchanged: 3 });
  site.routes['/docs/edited'] = edited;
  expect(await copy.mirror(site.url('/docs/'))).toMatchObject({
    downloaded: 1,
    notes: expect.arrayContaining([expect.stringContaining('Restored 1 damaged or edited file')]),
  });
  expect(copy.files().map(copy.read)).toEqual(whole);
  expect(filesIn(copy.home).map((path) => readFileSync(join(copy.home, path), 'utf8'))).toContain('<p>81 euros');
});

test('after a kill, the missing pages come first, and a changed page without validators is not missed', async () => {
  const page = (body: string) => typed('text/html', body);
  const site = await siteOf({ '/': page(linksTo('a', 'b')), '/a': page('Old'), '/b': () => {} });
  const copy = newCopy();
  const running = copy.start(site.url());
  await expect.poll(copy.files).toContain('a.html');
  running.child.kill('SIGKILL');
  await running;
  Object.assign(site.routes, { '/a': page('New'), '/b': page('B') });
  expect(await copy.mirror(site.url())).toMatchObject({ status: 0, downloaded: 2, unchanged: 1 });
  expect(copy.read('a.html')).toBe('New');
  expect(site.requests.slice(-2).map(({ url }) => url)).toEqual(['/b', '/a']);
});

const lines = (word: string, count = 30) => Array.from({ length: count }, (_, index) => `${word} number ${index}`);
const paragraphs = (word: string, count?: number) => `<p>${lines(word, count).join('</p><p>')}</p>`;
const FORMATS = {
  'page.html': ['text/html', (word, count) => `<!doctype html><html><body>${paragraphs(word, count)}</body></html>`],
  'list.xml': ['application/xml', (word, count) => `<list>${paragraphs(word, count)}</list>`],
  'look.css': ['text/css', (word, count) => `@media print { a { content: "${lines(word, count)}" } }`],
  'data.json': ['application/json', (word, count) => JSON.stringify(lines(word, count))],
  'paper.pdf': ['application/pdf', (word, count) => `%PDF-1.4\n${lines(word, count)}\n%%EOF\n`],
  'plain.bin': ['application/octet-stream', (_word, count) => `${lines('Same', count)}\n`],
} as const;

test('a reply with no length that ends half way leaves the saved file, and a shorter whole one replaces it', async () => {
  const site = await siteOf({ '/': tagged(linksTo(...Object.keys(FORMATS))) });
  function publish(word: string, count: number, share = 1) {
    for (const [name, [type, write]] of Object.entries(FORMATS)) {
      const body = write(word, count);
      const head = `HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nConnection: close\r\n\r\n`;
      site.routes[`/${name}`] = (request) => request.socket.end(head + body.slice(0, body.length * share));
    }
  }
  const copy = newCopy();
  publish('Old', 30);
  await copy.mirror(site.url());
  const whole = copy.files().map(copy.read);
  publish('New', 30, 0.7);
  const { failed } = await copy.mirror(site.url());
  expect(failed.map(({ code }) => code)).toEqual(Array(6).fill('cut-off'));
  expect(copy.files().map(copy.read)).toEqual(whole);
  publish('Old', 20);
  expect(await copy.mirror(site.url())).toMatchObject({ status: 0, downloaded: 6 });
});

test('--accept saves a reply with no length that seems to end half way', async () => {
  const withoutLength = (type: string, body: string) => (request) =>
    request.socket.end(`HTTP/1.1 200 OK\r\nContent-Type: ${type}\r\nConnection: close\r\n\r\n${body}`);
  const routes = (page: string, data: string) => ({
    '/page.html': withoutLength('text/html', page),
    '/data.json': withoutLength('application/json', data),
  });
  const site = await siteOf({
    '/': tagged(linksTo('page.html', 'data.json')),
    ...routes(`<html>${paragraphs('Old')}</html>`, '[1, 2]'),
  });
  const copy = newCopy();
  await copy.mirror(site.url());
  const page = `<html>${paragraphs('New')}`;
  Object.assign(site.routes, routes(page, '[3,'));
  expect(await copy.mirror(site.url())).toMatchObject({
    status: 1,
    failed: [{ code: 'cut-off' }, { code: 'cut-off' }],
  });
  expect(await copy.mirror(site.url(), '--accept')).toMatchObject({ status: 0, downloaded: 2 });
  expect([copy.read('page.html'), copy.read('data.json')]).toEqual([page, '[3,']);
  expect(await copy.mirror(site.url())).toMatchObject({ status: 0, unchanged: 3 });
});

const readableByOthers = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !path.startsWith('.sitewake/') && statSync(join(folder, path)).mode & 0o077,
  );
const members = () => siteOf({ '/': tagged('<img src=in/p.png>'), '/in/p.png': tagged('P', 'image/png') });
const cookieFile = () => join(scratch({ 'cookies.txt': '127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7\n' }), 'cookies.txt');

test.each([
  ['a password', () => ['--user', 'ann:secret']],
  ['cookies', () => ['--cookies', cookieFile()]],
  ['a secret header', () => ['--header', 'X-Api-Key: 7']],
])("a copy made with %s is private, and the user's own files stay as they are", async (_, options) => {
  const copy = newCopy({ 'mine.txt': '' });
  await copy.mirror((await members()).url(), ...options());
  expect([copy.files().length, readableByOthers(copy.folder)]).toEqual([3, ['mine.txt']]);
});

test('a public copy can be read by others, until it is updated with a login', async () => {
  const [site, copy] = [await members(), newCopy()];
  await copy.mirror(site.url(), '--header', 'Accept-Language: de');
  expect(readableByOthers(copy.folder)).toEqual(expect.arrayContaining(['index.html', 'in/p.png']));
  await copy.mirror(site.url(), '--user', 'ann:secret');
  expect(readableByOthers(copy.folder)).toEqual(['in']);
});

test('a grab made with a login is private', async () => {
  const [site, folder] = [await members(), scratch()];
  const grab = (stem: string, ...rest: string[]) =>
    sitewake(['grab', '-o', join(folder, stem), ...rest], { home: scratch() });
  await grab('open', site.url());
  await grab('cookies', site.url(), '--cookies', cookieFile());
  await grab('password', site.url().replace('//', '//ann:secret@'));
  expect([filesIn(folder).length, readableByOthers(folder).sort()]).toEqual([6, ['open.html', 'open_1.png']]);
});

test('a mirror with modules prints no warning of the engine', async () => {
  const site = await siteOf({
    '/': '<script type=module src=a.js></script>',
    '/a.js': 'import "./b.js"',
    '/b.js': '1',
  });
  expect(await newCopy().mirror(site.url())).toMatchObject({ downloaded: 3, stderr: '' });
  // Only some versions of Node warn, so the cause is ruled out too.
  const scripts = readdirSync('dist/host').filter((name) => name.endsWith('.js'));
  expect(scripts.filter((name) => readFileSync(join('dist/host', name), 'utf8').includes('use asm'))).toEqual([]);
});

test.each(['/members', '/moved'])(
  'a copy of %s that the first release left with only a sign-in form fails',
  async (start) => {
    const form =
      '<!doctype html><title>Sign in</title><h1>Sign in</h1><form method=post><input name=user><input type=password name=password></form>';
    const wall = (request, response) =>
      request.headers['if-none-match'] === '"form"'
        ? response.writeHead(304).end()
        : typed('text/html', form, { etag: '"form"' })(request, response);
    const site = await siteOf({
      '/members': wall,
      '/moved': redirect('/login?next=/moved'),
      '/login?next=/moved': wall,
    });
    const written = readFileSync('test/fixtures/formats/mirror-sign-in-form-1.json', 'utf8');
    const copy = newCopy(JSON.parse(written.replaceAll('$SITE', `127.0.0.1:${site.port}`))[start]);
    expect(await copy.mirror(site.url(start))).toMatchObject({ status: 1, failed: [{ code: 'signed-out' }] });
    expect(await copy.mirror(site.url(start), '--accept')).toMatchObject({ status: 0 });
    expect(await copy.mirror(site.url(start))).toMatchObject({ status: 0, unchanged: 1 });
  },
);
