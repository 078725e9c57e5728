import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import { Pacing } from '../../shared/crawl/pacing.ts';
import { launchChromium } from '../support/browser/chromium.ts';
import { sitewake } from '../support/command.ts';
import { scratch } from '../support/scratch.ts';
import { startSite } from '../support/servers/site.ts';
import { DOCS } from './debian-docs.ts';
import { median, race, report } from './measure.ts';
import { startNginx } from './nginx.ts';
import { reportAccuracy } from './pluck-accuracy.ts';

const TARGETS = 200;
const RTT_MS = 40;

/** The same requests at the same concurrency, from a process that is already running and does nothing with them. */
async function roundTrips(urls: string[]) {
  const [pacing, agent] = [new Pacing(), new Agent({ keepAlive: true })];
  await Promise.all(
    urls.map(async (url) => {
      const turn = await pacing.acquire('');
      const [response] = await once(get(url, { agent }), 'response');
      turn.replied({ status: response.statusCode, header: () => undefined });
      await once(response.resume(), 'end');
      await setImmediate();
      turn.end();
    }),
  );
  agent.destroy();
}

async function manyTargets() {
  const nginx = await startNginx(DOCS.postgresql, { rttMs: RTT_MS });
  const pages = readdirSync(DOCS.postgresql)
    .filter((name) => /^(sql|functions)-/.test(name) && name.endsWith('.html'))
    .slice(0, TARGETS);
  const regex = '<a [^>]*?href="([^"]+)"[^>]*>(.*?)</a>';
  const home = scratch({
    c: pages
      .map((page, index) => `name t${index}\nurl ${nginx.url(`/${page}`)}\nregex ${regex}\nfields url:title\n`)
      .join(''),
    t: pages.map((_, index) => `<pluck name=t${index} limit=5><li><a href="url">title</a></pluck>\n`).join(''),
  });
  const warm = scratch();
  async function pluck(store: string) {
    const { status, stderr } = await sitewake(['pluck', '-c', 'c', '-t', 't', '-s', store], { home });
    if (status !== 0) throw new Error(stderr);
  }
  await pluck(warm);
  const { first, again, bare } = await race(
    {
      first: () => pluck(scratch()),
      again: () => pluck(warm),
      bare: () => roundTrips(pages.map((page) => nginx.url(`/${page}`))),
    },
    5,
  );
  await nginx.stop();
  report(`${pages.length} targets on one host at ${RTT_MS} ms, the whole command`, first, 'ms');
  report(`  against the round trips alone at the same pace (${Math.round(bare)} ms)`, first / bare, '×', {
    atMost: 1.5,
  });
  report('  again, with nothing changed', again, 'ms');
}

/** From each key's press to the frame that shows what the text then matches. */
const TIME_KEYS = `{
  globalThis.times = [];
  let pressed;
  addEventListener('keydown', (event) => { pressed = event.timeStamp; }, true);
  const matches = document.querySelector('.matches');
  new MutationObserver(() => {
    if (matches.ariaBusy === 'false') requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - pressed)));
  }).observe(matches, { attributeFilter: ['aria-busy'] });
}`;

/** From an action to the frame that shows each selector in turn. It is timed in the page, since a locator only polls. */
function timeInPage(app, action: string, selectors: string[]): Promise<number[]> {
  return app.evaluate(`(async () => {
    const [began, times] = [performance.now(), []];
    ${action};
    for (const selector of ${JSON.stringify(selectors)}) {
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(selector));
      await new Promise((done) => setTimeout(done));
      times.push(performance.now() - began);
    }
    return times;
  })()`);
}

async function builder() {
  const index = readFileSync(`${DOCS.python}/genindex-all.html`, 'utf8');
  const site = await startSite({ '/': index.slice(0, index.indexOf('<li>', 2 ** 20)) });
  const browser = await launchChromium();
  await browser.allow('127.0.0.1');
  const app = await browser.openApp('daily');
  await app.getByRole('button', { name: 'Add a page' }).click();
  await app.getByLabel('Address').fill(site.url());
  const [opened, whole] = await timeInPage(app, `document.querySelector('dialog form').requestSubmit()`, [
    '[data-ready]',
    '[data-ready][aria-busy=false]',
  ]);
  report('the builder opens a 1 MB page', opened, 'ms', { atMost: 670 });
  report('  its last part is in', whole, 'ms');
  const link = `document.querySelector('iframe').contentDocument.querySelectorAll('.indextable a')[2]`;
  const [listed, written] = await timeInPage(app, `${link}.click()`, [
    '.matches table',
    '.matches[aria-busy=false] table',
  ]);
  report(`  a click finds ${await app.locator('aside h2').textContent()}`, listed, 'ms', { atMost: 200 });
  report('    their recipe is written and tried', written, 'ms');
  await app.getByRole('button', { name: 'Start over' }).click();
  await app.getByRole('button', { name: 'Source' }).click();
  await app.evaluate(TIME_KEYS);

  for (const [method, label, text] of [
    ['Regex', 'Regex', '<li><a href="(?<url>[^"]*)">(?<title>.*?)</a>'],
    ['CSS selector', 'Selector', 'table.indextable li > a[href]'],
  ]) {
    await app.getByRole('button', { name: method }).click();
    await app.getByLabel(label, { exact: true }).fill('');
    await app.waitForTimeout(1000);
    await app.evaluate('times = []');
    for (const [index, key] of [...text].entries()) {
      await app.keyboard.type(key);
      await app.evaluate(
        `new Promise(function wait(done) { times.length > ${index} ? done() : setTimeout(wait, 20, done); })`,
      );
    }
    const times = await app.evaluate<number[]>('times');
    report(`  a keystroke in the ${method}, the median of ${times.length}`, median(times), 'ms');
    report('    the slowest', Math.max(...times), 'ms', { atMost: 100 });
  }
  await Promise.all([browser.close(), site.stop()]);
}

const PARTS = { manyTargets, builder, accuracy: reportAccuracy };

/** `PART=builder` runs one part. */
export default async function () {
  for (const [name, part] of Object.entries(PARTS)) if (name === (process.env.PART ?? name)) await part();
}
