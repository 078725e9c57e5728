import { EventEmitter } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, watch } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { browserLeftovers } from '../../support/browser/leftovers.ts';
import { need } from '../../support/prerequisites.js';
import { fill, framed, STORY } from '../../support/samples/drawn-pages.ts';
import { startSite } from '../../support/servers/site.ts';
import { watchList } from '../../support/watch-list.ts';

need('chromium');

/** What a run is seen to do, in order. Kills are timed from these, so that they hit each stage on any machine. */
const STAGES = ['launch', 'draw', 'store', 'send'];
const PAGES = ['north', 'south', 'east'];

test('killed at random moments of drawn checks, it tells each change and no other, and leaves no browser', async () => {
  const stages = new EventEmitter();
  const texts = Object.fromEntries(PAGES.map((page) => [page, 'Ferry at pier 0']));
  const told = new Set<string>();
  const site = await startSite({
    async '/hook'(request, response) {
      // A kill may cut the request short.
      const { url, changes = [] } = await json(request).catch(() => ({}));
      for (const { before, after } of changes) told.add(`${url} ${before} → ${after}`);
      stages.emit('send');
      response.end();
    },
  });
  onTestFinished(site.stop);
  for (const page of PAGES) {
    site.routes[`/${page}`] = framed(`${STORY}<p id="slot">Loading…</p>`, fill(`/${page}/data`));
    site.routes[`/${page}/data`] = (_request, response) => {
      stages.emit('draw');
      response.end(texts[page]);
    };
  }
  const { folder, processes, profiles } = browserLeftovers();
  const sections = PAGES.map((page) => `URL = ${site.url(`/${page}`)}\nWebhook = ${site.url('/hook')}`);
  const list = watchList(sections.join('\n\n'), { env: { TMPDIR: folder } });
  expect((await list.check()).statuses).toEqual(PAGES.map(() => 'new'));
  mkdirSync(join(list.store, 'outbox'));
  for (const [stage, place] of Object.entries({ launch: folder, store: join(list.store, 'outbox') })) {
    const watcher = watch(place, () => stages.emit(stage));
    onTestFinished(() => watcher.close());
  }

  const round = fc.record({
    changed: fc.subarray(PAGES, { minLength: 1 }),
    delays: fc.tuple(fc.nat(400), fc.nat(200), fc.nat(20), fc.nat(10)),
  });
  const expected = new Set<string>();
  let kills = 0;
  for (const [index, { changed, delays }] of fc.sample(fc.noBias(round), 2).entries()) {
    const summaries = {};
    for (const page of changed) {
      const [url, before] = [site.url(`/${page}`), texts[page]];
      texts[page] = `Ferry at pier ${index + 1}`;
      summaries[url] = `${before} → ${texts[page]}`;
      expected.add(`${url} ${summaries[url]}`);
    }
    const printed = [];
    for (const [at, stage] of STAGES.entries()) {
      const running = list.start('--json');
      stages.once(stage, () => setTimeout(() => running.child.kill('SIGKILL'), delays[at]));
      const { status, stdout, stderr } = await running;
      stages.removeAllListeners();
      expect(stderr).toBe('');
      if (status === null) kills++;
      if (stdout) printed.push(...JSON.parse(stdout).watches);
    }
    await expect.poll(processes).toEqual([]);

    const { watches, stderr } = await list.check();
    expect(stderr).toBe('');
    const news = [...printed, ...watches].filter(({ status }) => status !== 'same');
    for (const { url, status, summary, page } of news) {
      expect({ status, summary }).toEqual({ status: 'changed', summary: summaries[url] });
      expect(readFileSync(page, 'utf8')).toContain('<ins');
    }
    expect(new Set(news.map(({ url }) => url))).toEqual(new Set(Object.keys(summaries)));
    expect(told).toEqual(expected);
    await expect.poll(processes).toEqual([]);
    expect(profiles()).toEqual([]);
    expect(readdirSync(list.store, { recursive: true }).filter((name) => /\.\d+$/.test(name))).toEqual([]);
  }
  expect(kills).toBeGreaterThan(0);
});
