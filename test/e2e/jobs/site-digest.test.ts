// Watched sites, run by the real host and the scheduler's command.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sitewake } from '../../support/command.ts';
import { writeFiles } from '../../support/folders.ts';
import { startHost } from '../../support/host.ts';
import { site as siteOf } from '../../support/http-client.ts';
import { linksTo } from '../../support/mirror.ts';
import { jobFile, patchJob } from '../../support/saved-jobs.ts';
import { scheduleFolder } from '../../support/schedulers.ts';
import { scratch } from '../../support/scratch.ts';
import { recordingSite } from '../../support/servers/recorder.ts';

const FORMATS = join(import.meta.dirname, '../../fixtures/formats');
const QUOTES = ['Red sky at night is a delight', 'Smooth seas make poor sailors', 'Any port will do in a storm'];

/** A home in which the schedule counts as on, though nothing is registered with this system's scheduler. */
function scheduledHome() {
  const home = scratch();
  writeFiles(scheduleFolder(home), { 'schedule.json': readFileSync(join(FORMATS, 'schedule-1/schedule.json')) });
  return { home, tick: () => sitewake(['schedule', 'run'], { home }) };
}

async function webhook() {
  const state = { status: 200 };
  const hook = await recordingSite((_request, response) => response.writeHead(state.status).end());
  const digests = () => hook.seen.map((line) => JSON.parse(line.replace(/^\S+ \S+ /, '')));
  return { ...hook, state, digests };
}

test('counters, rotating blocks and tokens are no news, and a digest that failed is sent by the next scheduled run', async () => {
  const hits = new Map<string, number>();
  let [fee, visitors] = [18, 1000];
  const bodies = {
    '/': () => linksTo('/fees', '/quote', '/advert'),
    '/fees': () => `<p>Mooring costs ${fee} euros a night.`,
    '/quote': (hit) =>
      `<p>Sayings of the harbour master.</p><blockquote class="saying">${QUOTES[hit % 3]}</blockquote>`,
    '/advert': (hit) =>
      `<p>Friends of the harbour.<p><a href="https://ads.test/${['rope', 'sail', 'oar'][hit % 3]}">Our sponsor</a>`,
  };
  const site = await siteOf({
    '*': ({ url }, response) => {
      if (!bodies[url]) return void response.writeHead(404).end();
      hits.set(url, (hits.get(url) ?? 0) + 1);
      response
        .writeHead(200, { 'content-type': 'text/html' })
        .end(`<!doctype html><title>${url}</title><main><h1>Harbour</h1>${bodies[url](hits.get(url))}</main>
          <footer><p>You are guest ${++visitors} of our site.</p></footer>`);
    },
  });
  const hook = await webhook();
  const { home, tick } = scheduledHome();
  const host = startHost({ home });
  onTestFinished(host.close);
  const job = { kind: 'mirror', urls: [site.url()], folder: join(home, 'Sitewake/harbour'), render: 'never' };
  const { id } = await host.call('jobs.save', { name: 'Harbour', job, everyMs: 864e5 });
  await host.call('copy.watch', { id, isOn: true, add: hook.url('/hook') });
  const watch = async () => (await host.call('jobs.list')).jobs[0].watch;
  async function update() {
    patchJob(home, id, { dueAt: Date.now() });
    expect(await tick()).toMatchObject({ status: 0 });
  }
  await update();
  await update();
  expect(hook.digests()).toEqual([]);

  hits.clear();
  fee = 25;
  hook.state.status = 500;
  await update();
  // What was learnt is kept, so only the page that really changed is asked again.
  expect(Object.fromEntries(hits)).toEqual({ '/': 1, '/fees': 3, '/quote': 1, '/advert': 1 });
  expect((await watch()).error).toContain('500');

  hook.seen.length = 0;
  hook.state.status = 200;
  await tick();
  await tick();
  expect(hook.digests()).toMatchObject([
    { pages: [{ url: site.url('/fees'), summary: expect.stringMatching(/25 euros a night\.$/) }] },
  ]);
  expect(await watch()).toEqual({ recipients: [expect.any(String)], unshown: '1 page changed.' });
  expect(hits.get('/')).toBe(1);
});

test('a watched job of version 1 opens, and its waiting digest is sent', async () => {
  const hook = await webhook();
  const { home, tick } = scheduledHome();
  const jobs = dirname(jobFile(home, 'aaaaaaaa'));
  cpSync(join(FORMATS, 'site-watch-1'), jobs, { recursive: true });
  for (const name of ['aaaaaaaa.json', 'aaaaaaaa/outbox/1798845391239-0-0.json']) {
    const file = join(jobs, name);
    writeFileSync(file, readFileSync(file, 'utf8').replace('https://hooks.test/', hook.url()));
  }
  await tick();
  expect(hook.digests()).toMatchObject([{ pages: [{ title: 'Fees' }] }]);
});
