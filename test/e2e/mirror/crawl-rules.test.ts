import { hash } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { deadLinks, linksTo, newCopy, redirect, tagged, typed } from '../../support/mirror.ts';
import { scratch } from '../../support/scratch.ts';

const md5 = (text) => hash('md5', String(text));
const echo = (type: string) => (request, response) => tagged(`Of ${request.url}`, type)(request, response);

/** Pages that differ only in their number and their picture. */
function gallery(last: number, pictureAt: (url: string) => string) {
  return siteOf({
    '/': (request, response) => {
      const n = Number(request.url.split('=')[1] ?? 1);
      const next = n < last ? `<a href="/?page=${n + 1}">Next</a>` : '';
      tagged(`<h1>Scan ${n}</h1><img src="/scan.png?n=${n}">${next}`)(request, response);
    },
    '/scan.png': (request, response) => tagged(pictureAt(request.url), 'image/png')(request, response),
  });
}
const pictures = (copy) => copy.files().filter((path) => path.endsWith('.png')).length;

test('pages and pictures that differ by something like a session id are all saved, and then unchanged', async () => {
  const ids = [1, 2, 3].map(md5);
  const site = await siteOf({
    '/': tagged(ids.map((id) => `<a href="/story?sid=${id}"><img src="/face?s=${id}"></a>`).join('')),
    '/story': echo('text/html'),
    '/face': echo('image/png'),
  });
  const copy = newCopy();
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 7, failed: [] });
  expect(deadLinks(copy.folder)).toEqual([]);
  expect(await copy.mirror(site.url(), '--clean')).toMatchObject({ downloaded: 0, unchanged: 7, deleted: 0 });
});

test('--refetch parts the pages that version 1 saved as one, and mends the links to them', async () => {
  const talks = ['/talk?session_id=10231', '/talk?session_id=10232'];
  const talk = (request, response) =>
    tagged(`Of ${request.url.includes('?') ? request.url : 'no talk'}`)(request, response);
  const site = await siteOf({ '/': tagged(linksTo(...talks)), '/talk': talk });
  const copy = newCopy();
  cpSync('test/fixtures/formats/mirror-merged-1', copy.folder, { recursive: true });
  const records = join(copy.folder, '.sitewake/records.jsonl');
  writeFileSync(records, readFileSync(records, 'utf8').replaceAll('example.org', `127.0.0.1:${site.port}`));
  expect(await copy.mirror(site.url(), '--refetch')).toMatchObject({ status: 0, deleted: 0 });
  const linked = [...copy.read('index.html').matchAll(/href="(.*?)"/g)].map(([, path]) => copy.read(path));
  expect(linked).toEqual(talks.map((talk) => `Of ${talk}`));
});

test('a site that hands out its session id by a redirect is saved under plain names', async () => {
  let sessions = 0;
  const page = (request, response) => {
    const [path, sid] = request.url.split('?sid=');
    if (!sid) return redirect(`${path}?sid=${md5(++sessions)}`)(request, response);
    typed('text/html', `<h1>${path}</h1><a href="/?sid=${sid}">Home</a><a href="/a?sid=${sid}">A</a>`)(
      request,
      response,
    );
  };
  const copy = newCopy();
  await copy.mirror((await siteOf({ '/': page, '/a': page })).url());
  expect(copy.files()).toEqual(['a.html', 'index.html']);
});

test('a long gallery is saved whole, and a cut update clears none of it', async () => {
  const site = await gallery(260, (url) => url);
  const copy = newCopy();
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 520, skipped: [] });
  const { deleted, notes } = await copy.mirror(site.url(), '--clean', '--max-pages', '200');
  expect([deleted, pictures(copy)]).toEqual([0, 260]);
  expect(notes.join()).toContain('cut short');
});

test('a counter with a tracking pixel ends, stays ended, and goes on with its pictures under --max-pages', async () => {
  const site = await gallery(260, () => 'Pixel');
  const copy = newCopy();
  expect(await copy.mirror(site.url())).toMatchObject({ skipped: [{ code: 'endless' }] });
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: 0 });
  expect(await copy.mirror(site.url(), '--max-pages', '500')).toMatchObject({ skipped: [] });
  expect(pictures(copy)).toBe(260);
  expect(await copy.mirror(site.url(), '--clean')).toMatchObject({ deleted: 0, unchanged: 520 });
});

test.each(['mirror', 'map'])('%s with a password names what it left out, and --follow fetches it', async (command) => {
  const site = await siteOf({ '/': linksTo('/logout', '/words/delete', '/leave-policy'), '*': echo('text/html') });
  const run = (...options) => {
    const call = [command, site.url().replace('//', '//ann:secret@'), ...(command === 'mirror' ? [scratch()] : [])];
    return sitewake([...call, ...options], { home: scratch() });
  };
  const asked = () =>
    site.requests
      .map(({ url }) => url)
      .filter((url) => !/no-such-page|sitemap/.test(url) && url !== '/' && url !== '/robots.txt');
  expect((await run()).stdout).toMatch(/\/words\/delete[\s\S]*2 (?:links left out|addresses not checked)/);
  expect(asked()).toEqual(['/leave-policy']);
  await run('--follow', '/words/delete');
  expect(new Set(asked())).toEqual(new Set(['/leave-policy', '/words/delete']));
});

test('grab with a password does not load a frame that logs out', async () => {
  const site = await siteOf({ '/': '<p>Inbox</p><iframe src="/logout"></iframe>' });
  await sitewake(['grab', site.url().replace('//', '//ann:secret@'), '-o', `${scratch()}/`], { home: scratch() });
  expect(site.requests.map(({ url }) => url)).toEqual(['/']);
});
