import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { sitewake } from '../../support/command.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { failing, linksTo, newCopy, tagged, typed } from '../../support/mirror.ts';

const chain = () => ({
  '/': tagged(linksTo('a', 'later')),
  '/a': tagged(linksTo('b')),
  '/b': tagged('<p>B <img src=p.png>'),
  '/p.png': tagged('P', 'image/png'),
});

function wideSite(onRequest: () => void) {
  return siteOf({
    '*': (request, response) => {
      onRequest();
      const number = Number(request.url.slice(1));
      if (!(number < 120)) return failing(404)(request, response);
      if (number % 7 === 6) return typed('image/png', `picture ${number}`)(request, response);
      typed('text/html', linksTo(...[1, 2, 3, 40].map((step) => `/${2 * number + step}`), '/'))(request, response);
    },
  });
}

test('killed at random points, it ends with the same copy', async () => {
  let countdown = Infinity;
  let running: ReturnType<typeof sitewake>;
  const site = await wideSite(() => --countdown === 0 && running.child.kill('SIGKILL'));
  const [whole, copy] = [newCopy(), newCopy()];
  const { downloaded } = await whole.mirror(site.url());
  for (countdown of fc.sample(fc.integer({ min: 15, max: 40 }), 3)) {
    running = copy.start(site.url());
    expect((await running).status).toBe(null);
  }
  countdown = Infinity;
  const saved = copy.files().length;
  expect(await copy.mirror(site.url())).toMatchObject({ downloaded: downloaded - saved, unchanged: saved });
  expect(copy.files().map((path) => [path, copy.read(path)])).toEqual(
    whole.files().map((path) => [path, whole.read(path)]),
  );
  expect(copy.files()).toHaveLength(downloaded);
});

test('Ctrl-C leaves a copy without dead links, and a second run at once is refused', async () => {
  const site = await siteOf({ '/': linksTo('a', 'never'), '/a': 'A', '/never': () => {} });
  const copy = newCopy();
  const running = copy.start(site.url());
  await expect.poll(copy.files).toEqual(['a.html', 'index.html']);
  expect(await copy.mirror(site.url())).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('in use by another run'),
  });
  running.child.kill('SIGINT');
  expect(JSON.parse((await running).stdout)).toMatchObject({ stopped: true, failed: [] });
  expect(copy.read('index.html')).toContain(site.url('/never'));
});

test('a full disk stops the run, names the cause and loses nothing', async () => {
  const site = await siteOf(chain());
  const copy = newCopy();
  await copy.mirror(site.url());
  const before = copy.files().map(copy.read);
  site.routes['/a'] = (request, response) => {
    symlinkSync('/dev/full', join(copy.folder, '.sitewake/incoming/page'));
    tagged('<p>Changed')(request, response);
  };
  expect(await copy.mirror(site.url())).toMatchObject({
    status: 1,
    stopped: true,
    notes: [expect.stringContaining('disk is full')],
  });
  expect(copy.files().map(copy.read)).toEqual(before);
});

test('a host that resets every connection is given up, and the copy stays', async () => {
  const names = Array.from({ length: 70 }, (_, index) => `/p${index}`);
  const site = await siteOf({ '/': linksTo(...names), ...Object.fromEntries(names.map((name) => [name, name])) });
  const copy = newCopy();
  await copy.mirror(site.url());
  for (const name of names) site.routes[name] = (request) => request.socket.destroy();
  const { failed } = await copy.mirror(site.url());
  expect(new Set(failed.map(({ code }) => code))).toEqual(new Set(['reset', 'gave-up']));
  expect(copy.read('p69.html')).toBe('/p69');
});
