import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { failing, linksTo, newCopy, redirect, tagged } from '../../support/mirror.ts';
import { hashApp } from '../../support/samples/app-sites.ts';

const page = (title: string, body: string, menu = '<a href="/">Home</a> <a href="/p0">Quay</a>') =>
  tagged(`<!doctype html><title>${title}</title><link rel=stylesheet href=/look.css><nav>${menu}</nav>
    <main><h1>${title}</h1><p>The harbour office answers questions on ${title} every weekday.</p>${body}</main>`);
const pathsIn = (pages) => pages.map(({ url }) => new URL(url).pathname);
const NOTHING = { added: [], changed: [], removed: [] };

test('an update lists added, removed and changed pages, a changed menu once, and each only once', async () => {
  const names = Array.from({ length: 30 }, (_, n) => `/p${n}`);
  const routesWith = (menu?: string) => ({
    '/': page('Harbour', linksTo(...names, '/old', '/later', '/moving'), menu),
    ...Object.fromEntries(names.map((name) => [name, page(`Page ${name}`, '<p>Mooring costs 18 euros.', menu)])),
  });
  const site = await siteOf({
    ...routesWith(),
    '/old': page('Old', ''),
    '/moving': page('Moving', ''),
    '/look.css': 'p { color: navy }',
  });
  const copy = newCopy();
  expect((await copy.mirror(site.url())).changes).toBeUndefined();

  const menu = '<a href="/">Home</a> <a href="/p0">Quay</a> <a href="/p1">Boat hire</a>';
  Object.assign(site.routes, routesWith(menu), {
    '/p3': page('Page /p3', '<p>Mooring costs 25 euros.<script>alert(1)</script>', menu),
    '/p4': failing(403),
    '/old': failing(404),
    '/moving': redirect('/moved', 301),
    '/moved': page('Moving', ''),
    '/later': page('Later &lt;b&gt;', ''),
  });
  site.routes['/'] = page('Harbour', linksTo(...names, '/old', '/later', '/moving'), menu);
  const { changes } = await copy.mirror(site.url());
  expect([pathsIn(changes.added), pathsIn(changes.removed)]).toEqual([
    ['/later', '/moved'],
    ['/moving', '/old'],
  ]);
  expect(changes.changed).toMatchObject([
    { url: site.url('/p3'), title: 'Page /p3', path: 'p3.html', summary: expect.stringMatching(/18.*25 euros\.$/) },
    { summary: expect.stringContaining('Boat hire'), alsoOn: expect.toSatisfy(({ length }) => length === 29) },
  ]);
  const highlighted = copy.read(changes.changed[0].highlighted);
  expect(highlighted).toMatch(/<ins[^>]*>25/);
  expect(highlighted).toContain('href=../../../look.css');
  expect(highlighted).toContain("script-src 'none'");
  expect(readFileSync(changes.report, 'utf8')).toMatch(/<a href="1.html">Page \/p3<.*Later &(lt|#60);b/s);

  // Neither markup alone nor the repair of an edited file is a change.
  site.routes['/p5'] = page('Page /p5', '<p class="new">Mooring   costs 18 euros.', menu);
  writeFileSync(join(copy.folder, 'p6.html'), '<p>My notes');
  expect((await copy.mirror(site.url())).changes).toEqual(NOTHING);
});

test('a page that is no longer linked is removed, and after --clean its last version still opens', async () => {
  const site = await siteOf({ '/': page('Harbour', linksTo('/a', '/b')), '*': page('Regatta', ''), '/look.css': '' });
  const copy = newCopy();
  await copy.mirror(site.url());
  site.routes['/'] = page('Harbour', linksTo('/a'));
  const { stdout } = await sitewake(['mirror', site.url(), copy.folder, '--clean'], { home: copy.home });
  expect(stdout).toContain(`Removed:\n  Regatta (${site.url('/b')})\n1 page changed, 1 removed. See `);
  expect(existsSync(join(copy.folder, 'b.html'))).toBe(false);
  expect(readFileSync(/See (.*)index.html/.exec(stdout)[1].concat('2.html'), 'utf8')).toContain('<h1>Regatta');

  // Neither a narrower run, nor the wider one after it, nor an outage changes the site.
  expect((await copy.mirror(site.url(), '--level', '1')).changes).toEqual(NOTHING);
  expect((await copy.mirror(site.url('/a'), '--scope', 'next')).changes).toEqual(NOTHING);
  expect((await copy.mirror(site.url())).changes).toEqual(NOTHING);
  Object.assign(site.routes, { '/': failing(404), '*': failing(404) });
  expect((await copy.mirror(site.url())).changes).toBeUndefined();
});

test('an update that is killed at random points still tells every change', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `/p${n}`);
  let [edition, countdown] = [1, Infinity];
  let running: ReturnType<typeof sitewake>;
  const site = await siteOf({
    '/': page('Harbour', linksTo(...names)),
    '/look.css': '',
    '*': (request, response) => {
      if (--countdown === 0) running.child.kill('SIGKILL');
      page(request.url, `<p>Berth ${request.url} is ${edition === 1 ? 'free' : 'taken'}.`)(request, response);
    },
  });
  const copy = newCopy();
  await copy.mirror(site.url());
  edition = 2;
  for (countdown of fc.sample(fc.integer({ min: 10, max: 38 }), 2)) {
    running = copy.start(site.url());
    expect((await running).status).toBe(null);
  }
  countdown = Infinity;
  const { changes } = await copy.mirror(site.url());
  expect({ ...changes, changed: pathsIn(changes.changed) }).toMatchObject({ ...NOTHING, changed: names.toSorted() });
});

test('a drawn page is compared and searched by what it shows', async () => {
  const site = await siteOf(hashApp());
  const copy = newCopy();
  await copy.mirror(site.url());
  site.routes['/texts/guide/use.txt'] = '<p id="end">Hold it upright.</p><a href="#/">Back</a>';
  const url = site.url('/#/guide/use');
  expect((await copy.mirror(site.url())).changes).toMatchObject({
    ...NOTHING,
    changed: [{ url, summary: 'Hold it level. → Hold it upright.' }],
  });
  const { stdout } = await sitewake(['search', copy.folder, 'upright', '--json']);
  expect(JSON.parse(stdout).results).toMatchObject([{ url }]);
});
