import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  badgeIn,
  changeRows,
  checkNow,
  editWatch,
  highlights,
  idIn,
  openChange,
  recordNotifications,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test');
const told = await recordNotifications(browser);
afterEach(browser.closeTabs);
afterAll(() => Promise.all([browser.close(), site.stop()]));

/** Watches a page and takes it through `states`, with a check after each. */
async function watchThrough(path: string, first: string, ...states: string[]) {
  site.routes[path] = article(path, first);
  const app = await addWatch(browser, site.url(path, 'harbour.test'));
  for (const state of states) {
    site.routes[path] = article(path, state);
    await checkNow(app);
  }
  return app;
}

test('a page behind a cookie login is watched from the toolbar, and opens with the changed words highlighted', async () => {
  // A browser of its own, since the badge counts the changes of all watches.
  const browser = await launchChromium();
  onTestFinished(browser.close);
  await browser.allow('harbour.test');
  const told = await recordNotifications(browser);
  let news = 'The ferry leaves at seven from the north pier.';
  site.routes['/enter'] = (_, response) =>
    response.writeHead(302, { 'set-cookie': 'member=yes; HttpOnly; SameSite=Strict', location: '/members' }).end();
  site.routes['/site.css'] = 'p { color: rgb(1, 2, 3) }';
  site.routes['/members'] = ({ headers }, response) => {
    const etag = `"${news.length}"`;
    if (headers.cookie !== 'member=yes') return response.writeHead(403).end();
    if (headers['if-none-match'] === etag) return response.writeHead(304).end();
    response.writeHead(200, { 'content-type': 'text/html', etag });
    response.end(article('Members', `<link rel="stylesheet" href="site.css"><p>${news}</p>`));
  };
  const page = await browser.open(site.url('/enter', 'harbour.test'));
  let popup = await browser.clickToolbar(page);
  expect(await popup.getByLabel('How often').locator(':checked').textContent()).toBe('Every hour');
  await popup.getByRole('button', { name: 'Watch this page' }).click();
  await popup.getByText('Checked just now').waitFor();
  expect(await popup.getByText('Checks run while this browser is open').count()).toBe(1);
  await checkNow(popup);
  expect(site.requests.some(({ headers }) => headers['if-none-match'])).toBe(true);

  news = 'The ferry leaves at half past eight from the north pier.';
  await checkNow(popup);
  await badgeIn(popup).toBe('1');
  expect(await told('Members')).toEqual(['Members has changed']);

  popup = await browser.clickToolbar(page);
  const unread = popup.getByRole('region', { name: 'Unread changes' }).getByRole('link', { name: /Members/ });
  await unread.waitFor();
  expect(await accessibilityViolations(popup)).toEqual([]);
  const opened = browser.context.waitForEvent('page');
  await unread.click({ noWaitAfter: true }).catch(() => 'the popup closes at once');
  const viewer = await opened;
  await highlights(viewer).toEqual(['half past eight']);
  await highlights(viewer, 'del').toEqual(['seven']);
  const paragraph = viewer.frameLocator('iframe').locator('p');
  await expect.poll(() => paragraph.evaluate((p) => getComputedStyle(p).color)).toBe('rgb(1, 2, 3)');
  await badgeIn(viewer).toBe('');
  expect(await accessibilityViolations(viewer)).toEqual([]);
});

test('a page full of scripts, handlers and forms runs nothing in the viewer', async () => {
  const words = `<p>${'Plenty of plain words. '.repeat(12)}</p>`;
  const hostile = (text: string) => `${words}<p>${text}</p>
    <script>new Image().src = '/ran'</script><script src="${site.url('/ran.js')}"></script><meta http-equiv="refresh" content="0;url=/ran">
    <img src="/none" onerror="fetch('/ran')"><svg onload="fetch('/ran')"></svg><iframe src="/ran"></iframe>
    <object data="/ran"></object><a id="script" href="javascript:fetch('/ran')">Link</a>
    <form action="/ran"><button onclick="fetch('/ran')" formaction="/ran">Send</button></form>`;
  const viewer = await openChange(browser, await watchThrough('/hostile', hostile('Calm'), hostile('Storm')));
  await highlights(viewer).toEqual(['Storm']);
  const frame = viewer.frameLocator('iframe');
  await frame.getByText('Link').click();
  await frame.getByText('Send').click();
  await expect.poll(() => site.requests.some(({ url }) => url === '/none')).toBe(true);
  await highlights(viewer).toEqual(['Storm']);
  expect(await frame.locator('script, iframe, object, form, [onerror], [onload], [onclick]').count()).toBe(0);
  expect(await viewer.locator('iframe').getAttribute('sandbox')).toBe('allow-same-origin');
  expect(site.requests.filter(({ url }) => url.startsWith('/ran'))).toEqual([]);
});

test('addresses in a page’s own styles start from its address', async () => {
  const page = (text: string) =>
    `<style>h1 { background: url(in-sheet.png) }</style><p style="background: url(in-line.png)">${text}</p>`;
  await openChange(browser, await watchThrough('/styled/page', page('Calm'), page('Storm')));
  await expect
    .poll(() => site.requests.map(({ url }) => url))
    .toEqual(expect.arrayContaining(['/styled/in-sheet.png', '/styled/in-line.png']));
});

test('keys step through the changes and switch removed text, and the colour is kept', async () => {
  const page = (top: string, bottom: string) =>
    `<p>Wind: ${top}</p><div style="height:3000px"></div><details><summary>More</summary><p>Tide: ${bottom}</p></details>`;
  const viewer = await openChange(browser, await watchThrough('/long', page('calm', 'low'), page('fresh', 'high')));
  await highlights(viewer).toEqual(['fresh', 'high']);
  const scrolled = () => expect.poll(() => viewer.frames()[1].evaluate('scrollY'));
  await viewer.keyboard.press('n');
  await viewer.getByText('Change 2 of 2').waitFor();
  await scrolled().toBeGreaterThan(2000);
  await expect.poll(() => viewer.locator('.scroll-marks button').count()).toBe(2);
  await viewer.getByTitle('Change 1').click();
  await scrolled().toBeLessThan(100);

  await viewer.frameLocator('iframe').locator('h1').click();
  await viewer.keyboard.press('r');
  await highlights(viewer, 'del').toEqual([]);
  await viewer.keyboard.press('r');
  await highlights(viewer, 'del').toEqual(['calm', 'low']);

  await viewer.getByLabel('yellow').click();
  const mark = viewer.frameLocator('iframe').locator('ins').first();
  await expect.poll(() => mark.evaluate((ins) => getComputedStyle(ins).backgroundColor)).toBe('rgb(255, 255, 153)');
  await viewer.reload();
  await highlights(viewer).toEqual(['fresh', 'high']);
  expect(await viewer.getByLabel('yellow').isChecked()).toBe(true);
});

test('unread checks add up, what came and went is shown with both times, and any two versions compare', async () => {
  const list = (...items: string[]) => `<ul><li>Berth one is taken${items.map((item) => `<li>${item}`).join('')}</ul>`;
  const app = await watchThrough('/berths', list(), list('Dinghy for sale'), list(), list('Mooring wanted'));
  const inbox = await browser.openApp('changes');
  await inbox.getByRole('link', { name: /berths.*3 updates.*Mooring wanted/ }).waitFor();
  expect(await accessibilityViolations(inbox)).toEqual([]);

  const viewer = await openChange(browser, app);
  await highlights(viewer).toEqual(['Mooring wanted']);
  await expect
    .poll(() => viewer.locator('.transient li').allTextContents())
    .toEqual([expect.stringMatching(/^Dinghy for sale Came .*\d:\d\d.*, went .*\d:\d\d/)]);
  await viewer.getByRole('button', { name: 'Timeline' }).click();
  await viewer.getByLabel(/^From/).nth(2).click();
  await highlights(viewer, 'del').toEqual(['Dinghy for sale']);
  await viewer.getByRole('button', { name: 'Side by side' }).click();
  const side = (name: string) => viewer.frameLocator(`iframe[title^="${name}"]`).locator('ins, del');
  await expect.poll(async () => (await side('Before').allTextContents()).join(' ')).toContain('Dinghy');
  await expect.poll(async () => (await side('After').allTextContents()).join(' ')).toContain('Mooring');
  expect(await accessibilityViolations(viewer)).toEqual([]);

  site.routes['/berths'] = article('/berths', list('Mooring wanted', 'Oars found'));
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['Oars found']);
});

test('the digest of an older version does not hide a return to it', async () => {
  const app = await watchThrough('/gate', '<p>The gate is open</p>');
  const history = () => askStore<{ digest: object; versions: object[] }>(app, 'histories', `get('${idIn(app)}')`);
  const { digest } = await history();
  expect(digest).toMatchObject({ value: expect.stringMatching(/^[\da-f]{64} /) });
  site.routes['/gate'] = article('/gate', '<p>The gate is shut</p>');
  await checkNow(app);
  const stale = JSON.stringify(digest);
  await changeRows(app, 'histories', `(row) => (row.id === '${idIn(app)}' ? { ...row, digest: ${stale} } : row)`);
  site.routes['/gate'] = article('/gate', '<p>The gate is open</p>');
  await checkNow(app);
  expect((await history()).versions).toHaveLength(3);
});

test('"ignore this" takes effect at once, in summaries and later checks too, and can be undone', async () => {
  const page = (visitors: number, news: string) => `<p>Visitors today: ${visitors}</p><p>The lock is ${news}.</p>`;
  const app = await watchThrough('/lock', page(10, 'open'), page(11, 'closed'));
  const viewer = await openChange(browser, app);
  await highlights(viewer).toEqual(['11', 'closed']);
  async function ignore(text: string, choice: string) {
    await viewer.frameLocator('iframe').locator('ins', { hasText: text }).click();
    await viewer.getByRole('menuitem', { name: choice }).click();
  }
  await ignore('closed', 'Ignore this block');
  await highlights(viewer).toEqual(['11']);
  await viewer.getByRole('button', { name: 'Undo' }).click();
  await highlights(viewer).toEqual(['11', 'closed']);
  await ignore('11', 'Ignore its numbers');
  await highlights(viewer).toEqual(['closed']);

  const inbox = await browser.openApp('changes');
  await expect.poll(() => inbox.getByRole('link', { name: /\/lock/ }).textContent()).toMatch(/closed\.$/);
  site.routes['/lock'] = article('/lock', page(12, 'closed'));
  await checkNow(app);
  expect(await told('/lock')).toHaveLength(1);
});

test('ignore words and conditions from the edit form decide what counts', async () => {
  const page = (day: string, price: string) => `<p>Today is ${day}</p><p>Kayak, ${price} €</p>`;
  const app = await watchThrough('/shop', page('Monday', '1.399,00'));
  await editWatch(app, 'Ignore', { 'Days of the week': true });
  await editWatch(app, 'Conditions', { 'A number goes below': '1,300.00' });
  site.routes['/shop'] = article('/shop', page('Tuesday', '1.349,00'));
  await checkNow(app);
  expect(await told('/shop')).toEqual([]);
  site.routes['/shop'] = article('/shop', page('Friday', '1.299,00'));
  await checkNow(app);
  await statusIn(app).toBe('Changed');
  await highlights(await openChange(browser, app)).toEqual(['1.299,00']);
});

test('JSON gets a readable diff', async () => {
  site.routes['/tide.json'] = '{"port":"Kiel","level":3}';
  const app = await addWatch(browser, site.url('/tide.json', 'harbour.test'));
  site.routes['/tide.json'] = '{"level":4,"port":"Kiel"}';
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual([expect.stringMatching(/^(level: )?4$/)]);
});

test('a visit paints what is new since the last one, and leaves the DOM alone', async () => {
  await watchThrough('/live', '<p>The slip is closed.</p>');
  site.routes['/live'] = article('/live', '<p>The slip is open again.</p>');
  const page = await browser.open(site.url('/live', 'harbour.test'));
  const markup = await page.content();
  const painted = () =>
    expect.poll(() => page.evaluate(() => Array.from(CSS.highlights.get('sitewake-new') ?? ['not yet'], String)));
  await painted().toEqual(['open again']);
  expect(await page.content()).toBe(markup);
  expect(
    await page.locator('p').evaluate((p) => getComputedStyle(p, '::highlight(sitewake-new)').backgroundColor),
  ).toBe('rgb(102, 204, 255)');
  await page.reload();
  await painted().toEqual([]);
});

test("the viewer opens at the news, and folds the menu's changes away until they are asked for", async () => {
  const page = (item: string, day: number, state: string) =>
    `<nav><a href="/plans">${item}</a></nav><p>Updated ${day} March 2026</p><h2>Office</h2><p>It is ${state} today.</p>`;
  const viewer = await openChange(
    browser,
    await watchThrough('/folded', page('Plans', 3, 'open'), page('Pricing', 4, 'shut')),
  );
  const current = viewer.frameLocator('iframe').locator('[data-sitewake-current]');
  await highlights(viewer).toEqual(['4', 'shut']);
  await viewer.getByText('Change 2 of 2').waitFor();
  await expect.poll(() => current.textContent()).toBe('shut');

  await viewer.getByRole('button', { name: '1 in menus' }).click();
  await highlights(viewer).toEqual(['Pricing', '4', 'shut']);
  await viewer.getByText('Change 3 of 3').waitFor();
  await viewer.keyboard.press('n');
  await viewer.getByText('Change 1 of 3').waitFor();
  await viewer.keyboard.press('m');
  await viewer.getByText('Change 2 of 2').waitFor();
});

test('a cookie dialog does not cover the page, and a long change is shown from its start', async () => {
  const dialog = '<div style="position:fixed;inset:0;z-index:9;background:grey">We value your privacy</div>';
  const page = (news: string) => `<p style="height:2000px">${'Ferries sail daily. '.repeat(20)}</p>${news}${dialog}`;
  const app = await watchThrough('/covered', page(''), page(`<p>${'The pier is shut. '.repeat(1500)}</p>`));
  const frame = (await openChange(browser, app)).frameLocator('iframe');
  const top = () => frame.locator('[data-sitewake-current]').evaluate((mark) => mark.getBoundingClientRect().top);
  await expect.poll(async () => (await top()) > 0 && (await top()) < 300).toBe(true);
  expect(await frame.getByText('We value your privacy').isVisible()).toBe(false);
});

test('a long page opens at its change, and then arrives whole, in order and as harmless as a short one', async () => {
  const numbers = [...Array(1200).keys()];
  const hostile = `<b onclick="x()"><iframe src="/ran"></iframe><a href="javascript:x()"></a><link rel="preload" as="image" href="/ran"></b>`;
  const entry = (number: number) => `<li><a href="/berth/${number}">Berth ${number}</a> is <i>free</i>`;
  const plain = numbers.map((number) => entry(number) + (number % 100 ? `<u>${' '.repeat(40)}</u>` : hostile));
  const page = (state: string) => `<img name="querySelector"><img name="documentElement">
    <form><input name="firstElementChild"><input name="parentElement"><input name="querySelectorAll">
    <ul>${plain.join('').replace('Berth 700</a> is <i>free', `Berth 700</a> is <i>${state}`)}</ul></form>
    <noscript>${'<img src="/ran">'.repeat(700)}</noscript><template data-sitewake-part="0"></template>
    <ol>${numbers.map(entry).join('')}</ol><style>i { color: teal }</style>
    ${'<hr>'.repeat(10)}<div style="position:fixed;inset:0;z-index:9">We value your privacy</div>`;
  const viewer = await openChange(browser, await watchThrough('/moorings', page('free'), page('taken')));
  const frame = viewer.frameLocator('iframe');
  await highlights(viewer).toEqual(['taken']);
  await viewer.locator('.highlighted-page:not([aria-busy])').waitFor();

  expect(await frame.locator('li > a').evaluateAll((links) => links.map((link) => link.getAttribute('href')))).toEqual(
    [...numbers, ...numbers].map((number) => site.url(`/berth/${number}`, 'harbour.test')),
  );
  expect(await frame.locator('a[href]:not([tabindex="-1"])').count()).toBe(0);
  expect(await frame.locator('iframe, form, link, noscript, [onclick], [href^=javascript]').count()).toBe(0);
  expect(site.requests.filter(({ url }) => url.startsWith('/ran'))).toEqual([]);
  expect(await frame.getByText('We value your privacy').evaluate((dialog) => dialog.checkVisibility())).toBe(false);
  const top = await frame.locator('[data-sitewake-current]').evaluate((mark) => mark.getBoundingClientRect().top);
  expect(top).toBeGreaterThan(0);
  expect(top).toBeLessThan(700);

  await viewer.getByRole('button', { name: 'Side by side' }).click();
  for (const name of ['Before', 'After']) {
    const side = viewer.frameLocator(`iframe[title^="${name}"]`);
    await expect.poll(() => side.locator('li > a').count()).toBe(2 * numbers.length);
    const isInView = (mark: Element) =>
      mark.getBoundingClientRect().top > 0 && mark.getBoundingClientRect().top < innerHeight;
    await expect.poll(() => side.locator('[data-sitewake-current]').evaluate(isInView)).toBe(true);
  }
});
