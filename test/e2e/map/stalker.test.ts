import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { circleNamed, crawl, downloadOf, drag, middleOf, pick, upload } from '../../support/browser/stalker-screen.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const HOSTILE = '<img src=x onerror=alert(1)> & "co"';
const other = await startSite({ '/': '<title>Open sea</title><a href=/isle>Isle</a>', '/isle': '<title>Isle</title>' });
const site = await startSite({
  '/': `<title>Harbour</title><IOD4 SHOUT="Ahoy, <b>stalker</b>"><a href=/tides>Tides</a><a href=/wreck>Wreck</a><a href=/ads/1>Ad</a><a href="${other.url('/', 'sea.test')}">Sea</a>`,
  '/tides': `<title>${HOSTILE.replace('<', '&lt;')}</title><h1>High water</h1><p>At noon.<script>hidden()</script><img src=/chart.png><img src=/ads/1><a href=mailto:master@harbour.test>Mail</a><a href=/>Home</a>`,
  '/cove': (request, response) =>
    response.writeHead(301, { location: `http://www.${request.headers.host}/landing` }).end(),
  '/chart.png': 'PNG',
  '/landing': '<title>Cove</title>',
  '/slow': '<a href=/drip>On</a>',
  '/drip': (_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).write('<p>'),
});
const at = (path: string) => site.url(path, 'harbour.test');
const browser = await launchChromium();
await browser.allow('harbour.test', 'sea.test', 'cove.test', 'www.cove.test');
await browser.context.addCookies([{ name: 'who', value: 'me', url: at('/') }]);
const page = await browser.openApp('stalker');
afterAll(() => Promise.all([browser.close(), site.stop(), other.stop()]));

const pane = (name: string) => page.getByRole('region', { name, exact: true });
const shows = (name: string, text: string) => expect.poll(() => pane(name).innerText()).toContain(text);
const crawled = async (summary: string) => {
  await shows('Crawler', summary);
  await page.waitForSelector('.stage-bar:not([data-running])');
  await page.waitForSelector('.map-surface[aria-busy=false]');
};
const fromMenu = (window: string, item: string) => async () => {
  await page.getByRole('button', { name: `${window} menu` }).click();
  await pick(page, item);
};
const circle = (words: string) => circleNamed(page, words);

test('one sitting at the Stalker', async () => {
  await step('it opens with all six functions, and the mouse draws, assigns, moves and resizes windows', async () => {
    await pane('Map').waitFor();
    expect(await page.locator('.window h2').allTextContents()).toEqual([
      'Crawler',
      'Map',
      'HTML Stream',
      'Extract',
      'Dismantle',
      'Stash',
    ]);
    for (const name of ['Extract', 'Dismantle']) await fromMenu(name, 'Close')();
    for (const [name, top] of [
      ['Extract', 60],
      ['Dismantle', 310],
    ] as const) {
      await drag(page, [1020, top], [1240, top + 200]);
      await page.mouse.click(1100, top + 45, { button: 'right' });
      await pick(page, name);
    }
    await drag(page, [1150, 75], [1160, 85]);
    await drag(page, [1249, 269], [1259, 289]);
    const near = (value: number) => expect.closeTo(value, 0);
    const box = { x: near(1030), y: near(70), width: near(230), height: near(220) };
    expect(await pane('Extract').boundingBox()).toEqual(box);

    await page.mouse.click(600, 20, { button: 'right' });
    await page.getByRole('menuitemcheckbox', { name: 'Forest' }).click();
    const stored = await browser.openApp('stalker');
    expect(await stored.getByRole('region', { name: 'Extract' }).boundingBox()).toEqual(box);
    expect(await stored.locator('.stalker').evaluate((each) => getComputedStyle(each).backgroundColor)).toBe(
      'rgb(7, 41, 28)',
    );
    await stored.close();
  });

  await step(
    'a crawl sends no cookies, obeys IGNORE.TXT, and shows the shout, the source and broken links',
    async () => {
      await page.getByRole('link', { name: 'Settings' }).click();
      await upload(page, { name: 'IGNORE.TXT', text: '/ADS/\r\n' }, () => page.getByText('Import IGNORE.TXT').click());
      await page.getByText('Added 1 line').waitFor();
      await page.getByRole('link', { name: 'Stalker' }).click();
      await crawl(page, at('/'));
      await crawled('2 pages · 4 links · 1 broken · 1 not read · 1 ignored');
      expect(site.requests.filter(({ url, headers }) => url === '/ads/1' || headers.cookie)).toEqual([]);
      expect(other.requests).toEqual([]);
      expect(await page.locator('.shout').innerText()).toBe('Ahoy, <b>stalker</b>');
      await shows('HTML Stream', '<h1>High water</h1>');
      await page.getByRole('button', { name: '1 broken link' }).click();
      expect(await page.getByRole('cell').allInnerTexts()).toEqual([
        'Broken',
        '/wreck',
        expect.stringContaining('404'),
        '/',
        'Wreck',
      ]);
      await page.keyboard.press('Escape');
    },
  );

  await step('circles drag to Extract, Dismantle and Stash, and from Dismantle to Stash', async () => {
    for (const name of ['Extract', 'Dismantle', 'Stash'])
      await drag(page, await circle('tides'), await middleOf(pane(name)));
    await shows('Map', at('/tides'));
    await shows('Extract', 'High water');
    const { text } = await downloadOf(page, fromMenu('Extract', 'Save the text'));
    expect(text).toMatch(/^High water\n\nAt noon\./);
    expect(text).not.toContain('hidden');

    const mail = pane('Dismantle').getByRole('group', { name: 'Mail addresses' }).getByRole('button');
    await shows('Dismantle', '1 skipped by IGNORE.TXT');
    expect(await pane('Dismantle').getByRole('group', { name: 'Images' }).getByRole('button').count()).toBe(1);
    await mail.click();
    await shows('Dismantle', 'mailto:master@harbour.test');
    await shows('Stash', HOSTILE);
    await drag(page, await middleOf(mail), await middleOf(pane('Stash')));
    await drag(page, await circle('harbour'), await middleOf(pane('Stash')));
    await expect
      .poll(() => pane('Stash').locator('.circle').allInnerTexts())
      .toEqual([HOSTILE, 'master@harbour.test', 'Harbour']);
    expect(await accessibilityViolations(page)).toEqual([]);
  });

  await step('the stash keeps its links, and its page shows hostile titles as text', async () => {
    const stx = await downloadOf(page, fromMenu('Stash', 'Save as .stx'));
    expect(JSON.parse(stx.text).members.map(({ links }) => links)).toEqual([[at('/')], [], [at('/tides')]]);
    site.routes['/exported'] = (await downloadOf(page, fromMenu('Stash', 'Save as HTML'))).text;
    const exported = await browser.open(site.url('/exported'));
    expect(await exported.getByRole('link').allTextContents()).toEqual([HOSTILE, 'master@harbour.test', 'Harbour']);
    expect(await exported.locator('img, script').count()).toBe(0);
    await exported.close();
  });

  await step('one click expands another site', async () => {
    await page.mouse.click(...(await circle('sea.test')));
    await crawled('4 pages');
    expect(other.requests.map(({ url }) => url)).toContain('/isle');
  });

  await step('keys alone move a window, and send a circle to a window that has to be opened', async () => {
    const before = await pane('Dismantle').boundingBox();
    await pane('Dismantle').getByRole('button', { name: 'Dismantle', exact: true }).press('ArrowLeft');
    await page.keyboard.press('Shift+ArrowUp');
    const after = await pane('Dismantle').boundingBox();
    expect([after.x < before.x, after.height < before.height]).toEqual([true, true]);

    await fromMenu('Extract', 'Close')();
    await circle('harbour');
    await page.getByRole('application').press('n');
    for (const key of ['Enter', 'ArrowDown', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await shows('Extract', 'High water');
    await fromMenu('Extract', 'Close')();
  });

  await step('a circle dropped on the Crawler starts there, with cookies and roaming when asked for', async () => {
    await page.getByLabel('Use my login').check();
    await browser.context.addCookies([{ name: 'who', value: 'me', url: other.url('/', 'sea.test') }]);
    await page.getByLabel('How far to go').selectOption('anywhere');
    site.requests.length = other.requests.length = 0;
    await drag(page, await circle('tides'), await middleOf(pane('Crawler')));
    await expect.poll(() => other.requests.map(({ url }) => url)).toContain('/isle');
    await crawled('4 pages');
    expect(site.requests.find(({ url }) => url === '/tides').headers.cookie).toBe('who=me');
    expect(other.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
  });

  await step(
    'the dot shows the real stage, Stop ends a crawl that hangs, and Undo brings back the earlier map',
    async () => {
      await crawl(page, at('/slow'));
      await expect.poll(() => page.locator('[aria-current=step]').allInnerTexts()).toEqual(['Read 1']);
      await page.getByRole('button', { name: 'Stop' }).click();
      await crawled('1 page');
      await page.getByRole('button', { name: 'Undo' }).last().click();
      await crawled('4 pages');
    },
  );

  await step('a site that redirects to its www twin is mapped after one more click', async () => {
    const tab = await browser.openApp('stalker');
    await crawl(tab, site.url('/cove', 'cove.test'));
    await tab.getByRole('button', { name: 'Allow www.cove.test and try again' }).click();
    await tab.getByText('1 page · 0 links').waitFor();
    expect(await tab.locator('.crawler-error').innerText()).toBe('');
    await tab.close();
  });

  await step(
    'the popup shows the shout and maps the site, and the page has a banner that stays dismissed',
    async () => {
      const tab = await browser.open(at('/'));
      expect(await tab.getByRole('status').innerText()).toContain('Ahoy, <b>stalker</b>');
      await tab.getByRole('button', { name: 'Dismiss the shout' }).click();
      await tab.getByRole('status').waitFor({ state: 'detached' });
      const popup = await browser.clickToolbar(tab);
      expect(await popup.getByRole('note', { name: 'Shout' }).innerText()).toBe('Ahoy, <b>stalker</b>');
      await popup.getByRole('tab', { name: 'Map' }).click();
      const [opened] = await Promise.all([
        browser.context.waitForEvent('page'),
        popup.getByText('Map this site').dispatchEvent('click'),
      ]);
      await opened.getByText('2 pages · 4 links').waitFor();
      await Promise.all([opened.close(), tab.close()]);
    },
  );

  await step('a saved map opens with the servers off, and a file of 1997 says why it does not', async () => {
    await page.bringToFront();
    const saved = await downloadOf(page, fromMenu('Map', 'Save the map'));
    expect(saved.name).toBe('harbour.test.iod');
    await Promise.all([site.stop(), other.stop()]);
    await page.reload();
    await upload(page, saved, fromMenu('Map', 'Open a map…'));
    await crawled('4 pages');
    await circle('isle');
    await shows('Map', other.url('/isle', 'sea.test'));
    expect((await downloadOf(page, fromMenu('Map', 'Export as SVG'))).text).toContain('>Open sea</text>');
    await upload(page, { name: 'old.iod', text: '\u0000\u0001' }, fromMenu('Map', 'Open a map…'));
    await page.getByText('Web Stalker of 1997').waitFor();
    await shows('Crawler', '4 pages');
  });
});
