import fc from 'fast-check';
import { expect, test } from 'vitest';
import { preferredName } from '../../../native-host/mirror/copy/local-name.ts';
import { PathAllocator } from '../../../native-host/mirror/copy/path-allocator.ts';
import { urlMatcher } from '../../../native-host/mirror/fetch/url-globs.ts';
import { parseSitemap } from '../../../shared/crawl/sitemaps.ts';
import { escapeHtml } from '../../../shared/text/escape.ts';
import { scratch } from '../../support/scratch.ts';

const empty = scratch();
const part = fc.oneof(
  fc.constantFrom(
    'a',
    'A',
    'a.html',
    'index.html',
    'CON',
    'nul .txt',
    '%2e%2e',
    '%2F',
    '%5C..',
    '.sitewake',
    '_sites',
    'ß',
    'ẞ',
    'SS',
    'é',
    'e\u0301',
    '',
    'a.',
    'a ',
    'é'.repeat(200),
  ),
  fc.string({ unit: 'binary' }).map(encodeURIComponent),
);
const subject = fc.record({
  url: fc
    .tuple(fc.constantFrom('home.test', 'other.test:81'), fc.array(part, { maxLength: 6 }), fc.option(part))
    .map(([host, parts, query]) => new URL(`http://${host}/${parts.join('/')}${query ? `?${query}` : ''}`).href),
  kind: fc.constantFrom('page', 'image', 'style'),
  contentType: fc.constantFrom('', 'text/html', 'image/jpeg', 'application/octet-stream'),
  fileName: fc.option(fc.string(), { nil: undefined }),
});

test('local names never collide or escape, and are valid everywhere', () => {
  fc.assert(
    fc.property(fc.array(subject, { maxLength: 40 }), fc.boolean(), (subjects, short) => {
      const names = new PathAllocator(empty, short);
      const paths = subjects.map((each) => names.claim(preferredName(each, 'home.test', short), {}, each.url));
      const keys = paths.map((path) => path.toUpperCase().normalize('NFD'));
      expect(new Set(keys).size).toBe(paths.length);
      expect(keys.filter((key) => key === 'INDEX.HTML' || keys.some((other) => other.startsWith(`${key}/`)))).toEqual(
        [],
      );
      expect(paths.filter((path) => path.length > 230)).toEqual([]);
      for (const name of paths.flatMap((path) => path.split('/'))) {
        expect(name).not.toMatch(/^$|^\.|[. ]$|[<>:"\\|?*\p{Cc}]|^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)/iu);
        if (short) expect(name).toMatch(/^[\w-]{1,8}(\.\w{1,3})?$/);
      }
    }),
  );
});

test.each([
  ['/docs/', 'text/html', 'docs/index.html'],
  ['/view.php?id=3&p=2', 'text/html', 'view.php_id=3_p=2.html'],
  ['/v1.2', 'text/html', 'v1.2.html'],
  ['/avatar', 'image/jpeg', 'avatar.jpg'],
  ['/a.JPEG', 'image/jpeg', 'a.JPEG'],
  ['/src.tar.gz', 'application/x-gzip', 'src.tar.gz'],
  ['/tool.py', 'text/plain', 'tool.py'],
  ['/source.html', 'text/plain', 'source.html.txt'],
  ['/%E6%97%A5%E6%9C%AC', 'text/html', '日本.html'],
])('%s as %s is saved as %s', (path, contentType, name) => {
  const { folders, stem, suffix } = preferredName(
    { url: `http://home.test${path}`, kind: 'page', contentType },
    'home.test',
    false,
  );
  expect([...folders, stem + suffix].join('/')).toBe(name);
});

test.each([
  ['*.GIF', '/a/b.gif?v=1', true],
  ['*.gif', '/a/b.gift', false],
  ['/private', '/private/x', true],
  ['/private', '/docs/private/x', false],
  ['*/private/*', '/a/b/private/x/y', true],
  ['*/private/*', '/private/x', true],
  ['*private*', '/a/my-private-page/x', true],
  ['*?sort=*', '/list?sort=a/b', true],
  ['https://home.test/docs/*', '/docs/a', true],
  ['home.test', '/', true],
])('the glob %s on %s gives %s', (glob, path, matches) => {
  expect(urlMatcher([glob])(`http://home.test${path}`)).toBe(matches);
});

test('a sitemap gives back its addresses, as XML or as lines', () => {
  const urls = fc.array(fc.webUrl({ withQueryParameters: true }).map((url) => new URL(url).href));
  fc.assert(
    fc.property(urls, (addresses) => {
      const xml = `\ufeff<urlset>${addresses.map((url) => `<url><loc>${escapeHtml(url)}</loc></url>`).join('')}</urlset>`;
      for (const text of [xml, addresses.join('\r\n')])
        expect(parseSitemap(Buffer.from(text)).addresses).toEqual(addresses);
    }),
  );
});

test('a drawing that came packed is named for what it is once unpacked', () => {
  const wish = preferredName(
    { url: 'http://a.test/logo.svgz', kind: 'image', contentType: 'image/svg+xml' },
    'a.test',
    false,
  );
  expect(wish.stem + wish.suffix).toBe('logo.svgz.svg');
});
