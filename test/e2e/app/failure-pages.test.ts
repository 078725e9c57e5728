import { afterAll, afterEach, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { choose, headlinesIn } from '../../support/browser/pluck-screens.ts';
import { addWatch, article, changeRows, checkNow, statusIn } from '../../support/browser/watch-screens.ts';
import { installHost } from '../../support/host.ts';
import { redirect } from '../../support/mirror.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite({ '/': article('Harbour', '<p>Visitors are welcome all year.') });
const browser = await launchChromium({ home: await installHost() });
await browser.allow('127.0.0.1');
afterEach(browser.closeTabs);
afterAll(() => Promise.all([browser.close(), site.stop()]));

const GOOD = article('Timetable', '<p>The ferry leaves the north pier at nine, and calls at both islands on its way.');
const NOTICE = article('Closed', '<p>See you in May.');

async function accept(app) {
  await app.getByText('It now says: “Closed · See you in May.”').first().waitFor();
  expect(await accessibilityViolations(app)).toEqual([]);
  const button = app.getByRole('button', { name: 'This is the page now' });
  await button.click();
  await button.waitFor({ state: 'detached' });
}

test('a watch quotes a notice, and tells it as a change once the user says that it is the page', async () => {
  site.routes['/watched'] = GOOD;
  const app = await addWatch(browser, site.url('/watched'));
  await checkNow(app);
  site.routes['/watched'] = NOTICE;
  await checkNow(app);
  await accept(app);
  await statusIn(app).toBe('Changed');
});

test("a redirect to the home page is a sign-out, and the home page's popup never shows that watch", async () => {
  site.routes['/members'] = GOOD;
  const app = await addWatch(browser, site.url('/members'));
  await checkNow(app);
  site.routes['/members'] = redirect('/');
  await checkNow(app);
  await statusIn(app).toBe('Signed out');
  // As the first release stored it.
  await changeRows(app, 'watches', `(row) => row.state.failure ? { ...row, landsAt: '${site.url()}' } : row`);
  const popup = await browser.clickToolbar(await browser.open(site.url()));
  await popup.getByRole('button', { name: 'Watch this page' }).waitFor();
  expect(await popup.getByRole('button', { name: 'Stop watching' }).count()).toBe(0);
});

test('the Daily page offers the same', async () => {
  site.routes['/plucked'] = GOOD;
  const app = await browser.openApp('daily');
  await app.evaluate(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
  const config = `name ferry\nurl ${site.url('/plucked')}\nregex <h1>(.*?)</h1>\nfields title\n`;
  const chooser = app.waitForEvent('filechooser');
  await app.getByRole('button', { name: 'Import from webpluck' }).click();
  await (await chooser).setFiles({ name: 'c', mimeType: 'text/plain', buffer: Buffer.from(config) });
  await headlinesIn(app, 'ferry').toEqual(['Timetable']);
  site.routes['/plucked'] = NOTICE;
  await choose(app, 'More for ferry', 'Refresh now');
  await accept(app);
  await headlinesIn(app, 'ferry').toEqual(['Closed']);
});

test('so does the screen of a mirror', async () => {
  site.routes['/kept/'] = GOOD;
  const app = await browser.openApp('jobs');
  await app.getByRole('button', { name: 'New mirror' }).last().click();
  await app.getByLabel('Address').fill(site.url('/kept/'));
  await app.getByLabel('Name', { exact: true }).fill('Kept');
  await app.getByRole('dialog').getByRole('button', { name: 'Start' }).click();
  await app.getByRole('link', { name: 'Kept' }).click();
  const log = expect.poll(() => app.getByLabel('Log').inputValue());
  await log.toContain('Ended (done)');
  site.routes['/kept/'] = NOTICE;
  await app.getByRole('button', { name: 'Update' }).click();
  await accept(app);
  await log.toMatch(/Ended \(done\).*Ended \(done\)/s);
});
