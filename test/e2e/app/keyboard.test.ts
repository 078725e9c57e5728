// Pluck, the Stalker and stashes with much data. Nothing here clicks, and the focus moves by keys alone.
import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { headlinesIn, tableIn } from '../../support/browser/pluck-screens.ts';
import { upload } from '../../support/browser/stalker-screen.ts';
import { framed } from '../../support/samples/list-pages.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const numbers = (length: number) => Array.from({ length }, (_, index) => index + 1);
const row = (n: number) => `<li><a href="/boat/${n}">Boat ${n}</a> <time>${n} May</time>`;
const site = await startSite({
  '/': framed(`<main><ul>${numbers(300).map(row).join('')}</ul></main>`),
  '*': ({ url }, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(`<h1>At ${url}</h1>`),
});
const browser = await launchChromium();
await browser.allow('127.0.0.1');
const app = await browser.openApp('daily');
// Listening from the start, so that no chooser opens before the browser knows to hand it over.
app.on('filechooser', () => undefined);
afterAll(() => Promise.all([browser.close(), site.stop()]));

/** The name of what has the focus, with a remark if that cannot be seen. */
const focused = () =>
  app.evaluate(() => {
    const element = document.activeElement;
    const { top, bottom, left, right } = element.getBoundingClientRect();
    const isSeen = bottom > 0 && top < innerHeight && right > 0 && left < innerWidth;
    const hasRing = getComputedStyle(element).outlineStyle !== 'none';
    return `${element.ariaLabel ?? element.textContent.trim()}${isSeen && hasRing ? '' : ' (unseen)'}`;
  });
const isOn = (name: string | RegExp) =>
  expect.poll(focused).toMatch(typeof name === 'string' ? RegExp(`^${name}$`) : name);

async function press(...keys: string[]) {
  for (const key of keys) await app.keyboard.press(key);
}

/** No screen has so many stops that this gives up, however much it holds. */
async function tabTo(name: string, key = 'Tab') {
  for (let stops = 0; stops < 40; stops++) {
    if ((await focused()).startsWith(name)) return expect(await focused()).not.toContain('(unseen)');
    await press(key);
  }
  throw new Error(`${name} is not within 40 stops.`);
}

async function pick(item: string) {
  await press('Enter');
  await app.getByRole('menu').waitFor();
  await tabTo(item, 'ArrowDown');
  await press('Enter');
}

async function goTo(screen: string) {
  await tabTo(screen, 'Shift+Tab');
  await press('Enter');
  await app.getByRole('heading', { name: screen, level: 1 }).waitFor();
}

test('Pluck, stashes and the Stalker are used by keyboard alone', async () => {
  await step('a target is built by typing towards an example', async () => {
    await app.getByText('Your own front page').waitFor();
    await tabTo('Add a page');
    await press('Enter');
    await app.getByRole('dialog').waitFor();
    await app.keyboard.type(`${site.url()}\n`);
    await app.locator('[data-ready]').waitFor();
    await tabTo('The page.');
    // The click's recipe is written after the next frame. Holding that back lets the keys below always come first.
    const frames = await app.evaluateHandle(() => {
      const [request, held] = [window.requestAnimationFrame, []];
      window.requestAnimationFrame = (callback) => held.push(callback);
      return () => {
        window.requestAnimationFrame = request;
        for (const callback of held) requestAnimationFrame(callback);
      };
    });
    // One letter, so that no pause between two could part them.
    await press('B', 'ArrowDown', 'Enter');
    await app.getByRole('heading', { name: '300 items' }).waitFor();
    await press('ArrowRight');
    await app.getByRole('status').getByText('2 May. Add to every item').waitFor();
    await press('Enter');
    await frames.evaluate((release) => release());
    await app.getByRole('columnheader', { name: 'date' }).waitFor();
    await tabTo('Leave out Boat 1');
    await press('ArrowDown', 'ArrowDown', 'Enter');
    await tableIn(app).not.toContain('Boat 3');
    await isOn('Leave out Boat 4');
    await tabTo('Add to Daily', 'Shift+Tab');
    await press('Enter');
    await isOn('Harbour Post');
  });

  await step(
    'among 60 targets the arrows go from item to item and page to page, and a page moves, goes and comes back',
    async () => {
      const text = numbers(59)
        .map((n) => `name quay${n}\nurl ${site.url(`/${n}`)}\nregex <h1>(.*?)<\n`)
        .join('');
      await press('ArrowDown', 'ArrowDown', 'ArrowDown');
      await isOn('Boat 4');
      await tabTo('More', 'Shift+Tab');
      await upload(app, { name: 'webpluck.conf', text }, () => pick('Import webpluck configuration'));
      await headlinesIn(app, 'quay59').toEqual(['At /59']);
      await app.getByRole('button', { name: 'Refresh', exact: true }).waitFor();
      await tabTo('Boat 4');
      await press('ArrowRight', 'ArrowRight', 'Alt+ArrowDown', 'Alt+ArrowDown');
      const order = () => expect.poll(async () => (await app.locator('h2').allTextContents()).slice(1, 5));
      await order().toEqual(['quay1', 'quay3', 'quay4', 'quay2']);
      await isOn('quay2');
      await press('Tab');
      await pick('Remove');
      await isOn('quay5');
      await app.getByText('Removed quay2').waitFor();
      await press('Control+z');
      await order().toEqual(['quay1', 'quay3', 'quay4', 'quay2']);
      await press('End');
      await isOn('quay59');
      await tabTo('Search Daily', 'Shift+Tab');
      await app.keyboard.type('boat 250');
      await expect.poll(() => app.locator('.headline').allTextContents()).toEqual(['Boat 250']);
    },
  );

  await step('in a stash of 3,000 links one is moved, edited and removed, in a narrow window', async () => {
    await app.setViewportSize({ width: 400, height: 700 });
    await goTo('Stashes');
    await tabTo('Open a file');
    const text = numbers(3000)
      .map((n) => `${site.url(`/${n}`)} Link ${n}\n`)
      .join('');
    await upload(app, { name: 'Fleet.txt', text }, () => press('Enter'));
    await app.getByText('2,900 left').waitFor();
    await tabTo('Link 1');
    await press('End', 'Alt+ArrowDown');
    await expect.poll(() => app.locator('.members a').nth(100).textContent()).toBe('Link 100');
    await isOn('Link 100');
    await press('Tab');
    await pick('Edit');
    await app.getByRole('dialog').waitFor();
    await press('Tab');
    await app.keyboard.type('Moored');
    await tabTo('Save');
    await press('Enter');
    await app.locator('.member-note').getByText('Moored').waitFor();
    await isOn('More');
    await pick('Remove');
    await isOn('Link 102');
  });

  await step('a site is mapped, and a circle goes through Dismantle to Extract and Stash, at 800 pixels', async () => {
    await app.setViewportSize({ width: 800, height: 700 });
    await goTo('Stalker');
    await isOn('Address to crawl');
    await app.keyboard.type(`${site.url()}\n`);
    await app.getByText('307 pages').waitFor();
    await tabTo('The map.');
    await app.waitForSelector('.map-surface[aria-busy=false]');
    await press('n');
    await pick('Dismantle it');
    await app.getByRole('group', { name: 'Pages 306' }).waitFor();
    await tabTo(`127.0.0.1:${site.port}/Home`);
    await press('PageDown', 'ArrowLeft');
    await pick('Extract its text');
    await app.getByRole('region', { name: "The page's text" }).getByText('At /boat/6').waitFor();
    await pick('Stash it');
    await app.getByRole('region', { name: /^Links in/ }).waitFor();
    await press('Tab');
    await isOn('Stash');

    const clipped = await app.locator('.window > header :is(button, select, label)').evaluateAll((all) =>
      all.flatMap((each) => {
        const isCut = each.getBoundingClientRect().right > each.closest('h2, header').getBoundingClientRect().right + 1;
        return isCut || each.scrollWidth > each.clientWidth + 1 ? each.outerHTML : [];
      }),
    );
    expect([clipped, await accessibilityViolations(app)]).toEqual([[], []]);
  });
});
