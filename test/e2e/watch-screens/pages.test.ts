import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  checkNow,
  editWatch,
  highlights,
  openChange,
  recordNotifications,
  save,
  serveLockedAndDrawn,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test', 'gone.test');
const told = await recordNotifications(browser);
afterEach(browser.closeTabs);
afterAll(() => Promise.all([browser.close(), site.stop()]));

const at = (path: string) => site.url(path, 'harbour.test');
const answer =
  (status: number, headers = {}) =>
  (_, response) =>
    response.writeHead(status, headers).end();

async function showWatch(name: string) {
  const app = await browser.openApp('watches');
  const href = await app.getByRole('link', { name, exact: true }).getAttribute('href');
  await app.goto(app.url() + href.replace('#/changes', ''));
  await app.getByRole('link', { name: 'Show all watches' }).waitFor();
  return app;
}

test('being signed out alerts at once with a Sign in button, keeps the baseline, and mends itself', async () => {
  const { length: earlierButtons } = await told('[Sign in]');
  site.routes['/account'] = article('Account', '<p>Two berths are yours.</p>');
  site.routes['/login'] = '<title>Sign in</title><form><input name="user"><input type="password"></form>';
  const app = await addWatch(browser, at('/account'));
  site.routes['/account'] = answer(302, { location: '/login' });
  await checkNow(app);
  await checkNow(app);
  await statusIn(app).toBe('Signed out');
  expect(await told('Account')).toHaveLength(1);
  expect(await told('[Sign in]')).toHaveLength(earlierButtons + 1);
  expect(await accessibilityViolations(app)).toEqual([]);

  site.routes['/account'] = article('Account', '<p>Three berths are yours.</p>');
  await app.getByRole('button', { name: 'Sign in' }).click();
  await statusIn(app).toBe('Changed');
  await expect.poll(() => told('Account')).toHaveLength(3);
  await highlights(await openChange(browser, app), 'del').toEqual(['Two']);
});

test('regions are picked on the live page, a class that flips in one counts, and a lost one is a failure', async () => {
  const page = (day: string, news: string, id = 'calendar') =>
    article(
      'Booking',
      `<p>${news}</p><section id="${id}"><a href="/away" class="${day}">12 May</a><p class="promo">${news}</p></section>`,
    );
  site.routes['/booking'] = page('full', 'Try our soup');
  const live = await browser.open(at('/booking'));
  const popup = await browser.clickToolbar(live);
  await popup.getByRole('button', { name: 'Choose parts' }).click({ noWaitAfter: true });
  await live.getByText('Watching the whole page').waitFor();
  await live.getByText('12 May').hover();
  await live.keyboard.press('ArrowUp');
  await live.mouse.down();
  await live.mouse.up();
  await live.getByRole('button', { name: 'Leave out' }).click();
  await live.locator('.promo').click();
  await live.getByRole('button', { name: 'Save' }).click();
  await live.getByText('Watching 1 part, leaving out 1 part. Checks run').waitFor();
  expect(live.url()).toBe(at('/booking'));

  const app = await showWatch('Booking');
  site.routes['/booking'] = page('full', 'Try our cake');
  await checkNow(app);
  expect(await told('Booking')).toEqual([]);
  site.routes['/booking'] = page('available', 'Try our cake');
  await checkNow(app);
  await statusIn(app).toBe('Changed');

  site.routes['/booking'] = page('available', 'Try our cake', 'days');
  await checkNow(app);
  await statusIn(app).toBe('Changed');
  site.routes['/booking'] = article(
    'Booking',
    '<h2>Winter</h2><div id="content">We open in spring.</div><p>See you</p>',
  );
  await checkNow(app);
  await statusIn(app).toBe('Region lost');
  const opened = browser.context.waitForEvent('page');
  await app.getByRole('button', { name: 'Pick the region again' }).click();
  const again = await opened;
  await again.getByRole('button', { name: 'Main content only' }).click();
  await again.getByRole('button', { name: 'Save' }).click();
  await statusIn(app).not.toBe('Region lost');
  await app.getByRole('button', { name: 'Edit' }).click();
  expect(await app.getByLabel('Watch only').inputValue()).toBe('#content');
});

test('a new watch is fetched twice, and its counter is offered for ignoring', async () => {
  let visits = 0;
  site.routes['/counter'] = (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end(article('Counter', `<p>Visitor number ${++visits}</p>`));
  const app = await addWatch(browser, at('/counter'));
  await app.getByLabel('Visitor number 1 → Visitor number 2').waitFor();
  await app.getByRole('button', { name: 'Ignore them' }).click();
  await app.getByText('Ignored from now on').waitFor();
  await checkNow(app);
  expect(visits).toBe(3);
  await app.getByText('No change', { exact: true }).waitFor();
});

test('a page that JavaScript draws is found out, and checked in a tab that is closed again', async () => {
  let berth = 'Berth nine is free for the whole summer';
  site.routes['/api'] = (_, response) => setTimeout(() => response.end(berth), 100);
  site.routes['/drawn'] = article(
    'Drawn',
    `<p id="slot">Berths</p><script>
      fetch('/api').then((reply) => reply.text()).then((text) => requestAnimationFrame(() => slot.textContent = text))
    </script>`,
  );
  const live = await browser.open(at('/drawn'));
  await live.getByText(berth).waitFor();
  const popup = await browser.clickToolbar(live);
  await popup.getByRole('button', { name: 'Watch this page' }).click();
  await popup.getByText('Checked just now').waitFor();
  const app = await showWatch('Drawn');
  await app.getByText('read in a tab').waitFor();
  berth = 'Berth nine is taken for the whole summer';
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['taken']);
  await expect.poll(() => browser.context.pages().filter((page) => page.url() === at('/drawn'))).toEqual([live]);
});

test('Basic authentication works, and the password does not follow a page that moves to another site', async () => {
  const secret = `Basic ${btoa('skipper:s3cret')}`;
  site.routes['/private'] = (request, response) =>
    request.headers.authorization === secret
      ? response
          .writeHead(200, { 'content-type': 'text/html' })
          .end(article('Private', '<p>The key is in the shed.</p>'))
      : answer(401, { 'www-authenticate': 'Basic realm="crew"' })(request, response);
  const app = await addWatch(browser, at('/private'));
  await app.getByRole('button', { name: 'Enter password' }).click();
  await app.getByLabel('User name').fill('skipper');
  await app.getByLabel('Password').fill('s3cret');
  expect(await accessibilityViolations(app)).toEqual([]);
  await save(app);
  await statusIn(app).toBe('Watching');

  await browser.allow('marina.test');
  site.routes['/private'] = answer(301, { location: site.url('/new-home', 'marina.test') });
  site.routes['/new-home'] = article('Private', '<p>The key is in the shed.</p>');
  await checkNow(app);
  await statusIn(app).toBe('Redirected');
  await app.evaluate(`chrome.permissions.request({ origins: ['http://marina.test/*'] })`);
  await checkNow(app);
  await statusIn(app).toBe('Moved');
  await app.getByRole('button', { name: 'Watch the new address' }).click();
  await statusIn(app).toBe('Watching');
  const there = site.requests.filter(({ url }) => url === '/new-home');
  expect(new Set(there.map(({ headers }) => headers.authorization))).toEqual(new Set([undefined]));
});

test('a page that is read in a tab gets its password and no cached copy, and no other origin gets the password', async () => {
  const other = await startSite();
  onTestFinished(other.stop);
  const draw = serveLockedAndDrawn(site, '/locked', other.url('/logo', 'harbour.test'));
  draw('The key is in the shed');
  const app = await addWatch(browser, site.url('/locked', 'skipper:s3cret@harbour.test'));
  await app.getByText('read in a tab').waitFor();
  draw('The key is in the boat');
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['boat']);

  site.routes['/locked'] = answer(302, { location: other.url('/page', 'harbour.test') });
  other.routes['/page'] = article('Locked', '<p>The key is lost</p>');
  await checkNow(app);
  const seen = new Set(
    other.requests
      .filter(({ url }) => !url.includes('favicon'))
      .map(({ url, headers }) => `${url} ${headers.authorization}`),
  );
  expect(seen).toEqual(new Set(['/logo undefined', '/logo?redirected undefined', '/page undefined']));

  serveLockedAndDrawn(site, '/locked', other.url());
  await editWatch(app, 'JavaScript and password', { Password: 'wrong' });
  await checkNow(app);
  await app.getByText('refuses the password (HTTP 401)').waitFor();
  await expect.poll(() => app.evaluate('chrome.declarativeNetRequest.getSessionRules()')).toEqual([]);
});

test('a revoked permission shows as such, with the button that asks again', async () => {
  site.routes['/notice'] = article('Notice', '<p>All is well.</p>');
  const app = await addWatch(browser, site.url('/notice', 'gone.test'));
  await app.evaluate(`chrome.permissions.remove({ origins: ['http://gone.test/*', 'https://gone.test/*'] })`);
  await checkNow(app);
  await statusIn(app).toBe('No permission');
  await browser.allow('gone.test');
  await app.getByRole('button', { name: 'Allow this site' }).click();
  await statusIn(app).toBe('Watching');
});
