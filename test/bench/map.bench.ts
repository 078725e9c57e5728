import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import mime from 'mime';
import pLimit from 'p-limit';
import type { Page } from 'playwright-core';
import { launchChromium } from '../support/browser/chromium.ts';
import { crawl, middleOf } from '../support/browser/stalker-screen.ts';
import { sitewake, start } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/servers/site.ts';
import { DOCS } from './debian-docs.ts';
import { race, report } from './measure.ts';
import { startNginx } from './nginx.ts';

const LINKINATOR = resolve(import.meta.dirname, '../../node_modules/linkinator/build/src/cli.js');
const PAGES = 10_000;

/** The median milliseconds of both programs on the PostgreSQL docs. */
function againstLinkinator(root: string, runs: number, connections?: number) {
  // The docs link to other hosts, which neither program may ask. And only linkinator would take the mail address in
  // each page's <link rev="made"> for a broken link, and spend time on reporting it.
  const skip = ['--skip', `^(?!${root.replaceAll('.', '\\.')})|@`];
  const limit = (option: string) => (connections ? [option, `${connections}`] : []);
  return race(
    {
      async sitewake() {
        const { stdout } = await sitewake(['map', root, '--resources', ...limit('--connections')]);
        if (!/^1,1\d\d pages/m.test(stdout)) throw new Error(`sitewake did not map the whole site: ${stdout}`);
      },
      async linkinator() {
        const options = ['--recurse', '--verbosity', 'error', ...skip, ...limit('--concurrency')];
        const { stdout, stderr } = await start(process.execPath, [LINKINATOR, root, ...options]);
        const said = (stdout + stderr).slice(-300);
        if (!/scanned 11\d\d links/i.test(said)) throw new Error(`linkinator did not check the whole site: ${said}`);
      },
    },
    runs,
  );
}

async function withoutDelay() {
  const server = await startNginx(DOCS.postgresql);
  const times = await againstLinkinator(server.url('/'), 7).finally(server.stop);
  report('PostgreSQL docs, no delay: sitewake map', times.sitewake, 'ms');
  report('  against linkinator --recurse', times.linkinator / times.sitewake, '×', { atLeast: 2 });
}

/** linkinator sends each request as it finds the link, whatever --concurrency says. So the server sets the limit. */
async function withDelay(connections: number, delayMs: number) {
  const files = new Map(readdirSync(DOCS.postgresql).map((name) => [name, readFileSync(join(DOCS.postgresql, name))]));
  const inTurn = pLimit(connections);
  const server = await startSite({
    async '*'(request, response) {
      const name = request.url.slice(1) || 'index.html';
      await inTurn(() => sleep(delayMs));
      response
        .writeHead(files.has(name) ? 200 : 404, { 'content-type': mime.getType(name) ?? 'text/plain' })
        .end(files.get(name));
    },
  });
  const times = await againstLinkinator(server.url('/'), 3, connections).finally(server.stop);
  report(`PostgreSQL docs, ${delayMs} ms, ${connections} requests at once: sitewake map`, times.sitewake, 'ms');
  report('  against linkinator --recurse', times.linkinator / times.sitewake, '×');
  report('  over the time that the delays alone take', times.sitewake / ((files.size * delayMs) / connections), '×');
}

/** Sections of uneven size, with cross links that make ten links a page. */
function largeSite() {
  let seed = 1997;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const links = Array.from({ length: PAGES }, () => new Set<number>());
  for (let page = 1; page < PAGES; page++) links[Math.floor((page / 12) * random() ** 1.5)].add(page);
  for (let left = 10 * PAGES - (PAGES - 1); left > 0; ) {
    const from = Math.floor(PAGES * random());
    const to = Math.floor(from * random() ** 3);
    if (to === from || links[from].has(to)) continue;
    links[from].add(to);
    left--;
  }
  const html = (targets: Set<number>, page: number) =>
    `<title>Page ${page}</title>${[...targets].map((to) => `<p>Some words lead on to <a href="${to}.html">page ${to}</a>.`).join('\n')}`;
  return scratch(Object.fromEntries(links.map((targets, page) => [`${page}.html`, html(targets, page)])));
}

/** The longest task of the page's own thread. The browser reports none under 50 ms, which counts as 50. */
async function longestTask(page: Page, work: () => Promise<unknown>) {
  await page.evaluate(`window.longest = 50; window.observer?.disconnect();
    window.observer = new PerformanceObserver((list) => { for (const task of list.getEntries()) longest = Math.max(longest, task.duration); });
    observer.observe({ type: 'longtask' });`);
  await work();
  await page.waitForTimeout(600);
  return page.evaluate<number>('longest');
}

/** Runs in the page. */
async function fetchAll({ root, pages }) {
  const began = performance.now();
  let next = 0;
  const lanes = Array.from({ length: 16 }, async () => {
    while (next < pages) await (await fetch(`${root}${next++}.html`, { cache: 'no-store' })).arrayBuffer();
  });
  await Promise.all(lanes);
  return performance.now() - began;
}

async function inTheBrowser() {
  const server = await startNginx(largeSite());
  const file = join(scratch(), 'large.iod');
  await sitewake(['map', server.url('/0.html'), '-o', file]);
  const browser = await launchChromium();
  await browser.allow('127.0.0.1');
  const page = await browser.openApp('stalker');
  const whole = () => page.getByText('10,000 pages · 100,000 links').waitFor({ timeout: 150_000 });

  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Open a saved map').click()]);
  const began = performance.now();
  await chooser.setFiles(file);
  await page.waitForSelector('.map-surface[aria-busy=false]');
  report('10,000 pages, 100,000 links: opened and painted', performance.now() - began, 'ms', { atMost: 2000 });
  await whole();

  const [x, y] = await middleOf(page.getByRole('application'));
  async function pan() {
    for (const turn of [-150, -150, -150, 450]) {
      await page.mouse.move(x + 380, y);
      await page.mouse.down();
      await page.mouse.move(x + 300, y + turn / 10, { steps: 15 });
      await page.mouse.up();
      await page.mouse.move(x, y);
      await page.mouse.wheel(0, turn);
    }
  }
  async function select() {
    for (let click = 0; click < 20; click++) await page.mouse.click(x - 80 + click * 8, y + (click % 5) * 9);
    await page.getByLabel('Search the map').pressSequentially('page 1\n');
    await page.locator('.map-ring').waitFor();
    await page.getByLabel('Search the map').fill('');
    await page.getByLabel('Show the whole map').click();
  }
  let crawlMs = 0;
  const tasks = {
    panning: pan,
    selecting: select,
    'panning with all links shown': () => page.getByText('All links').click().then(pan),
    async crawling() {
      await page.getByText('All links').click();
      const began = performance.now();
      await crawl(page, server.url('/0.html'));
      await page.waitForSelector('.stage-bar[data-running]');
      await whole();
      crawlMs = performance.now() - began;
    },
  };
  for (const [name, work] of Object.entries(tasks)) {
    report(`  longest task, at least 50, while ${name}`, await longestTask(page, work), 'ms', {
      atMost: 100,
    });
  }
  const reloaded = performance.now();
  await page.reload();
  await page.waitForSelector('.map-surface[aria-busy=false]');
  report('  back after a reload', performance.now() - reloaded, 'ms', { atMost: 3000 });
  const bareMs = await page.evaluate(fetchAll, { root: server.url('/'), pages: PAGES });
  report('  crawled in the browser', crawlMs / 1000, 's');
  report('    over the time that the browser takes just to fetch them', crawlMs / bareMs, '×');
  await Promise.all([browser.close(), server.stop()]);
}

export default async function () {
  await withoutDelay();
  await withDelay(16, 40);
  await inTheBrowser();
}
