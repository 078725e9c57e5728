import { afterAll, afterEach, expect, test } from 'vitest';
import type { WatchRow } from '../../../extension/storage/tables/watches.ts';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  askStore,
  checkNow,
  highlights,
  idIn,
  openChange,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { fill, framed, STORY, serveSignIn, shop } from '../../support/samples/drawn-pages.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test', '127.0.0.1');
afterEach(browser.closeTabs);
afterAll(() => Promise.all([browser.close(), site.stop()]));
const at = (path: string) => site.url(path, 'harbour.test');

async function record(path: string) {
  const live = await browser.open(at(path));
  const popup = await browser.clickToolbar(live);
  await popup.getByRole('button', { name: 'Record steps' }).click({ noWaitAfter: true });
  await live.getByText('Recording steps').waitFor();
  async function finish() {
    const opened = browser.context.waitForEvent('page');
    await live.getByRole('button', { name: 'Done' }).click();
    const app = await opened;
    await app.getByLabel('Step 1', { exact: true }).waitFor();
    const lines = await app
      .locator('.step-list input.grow')
      .evaluateAll((all) => all.map((each: HTMLInputElement) => each.value));
    return { app, lines };
  }
  return { live, finish };
}

test('steps are recorded on the live page, tried at once, and done at every check', async () => {
  site.routes['/shop'] = shop('free');
  const { live, finish } = await record('/shop');
  await live.getByRole('button', { name: 'Accept' }).click();
  await live.getByLabel('Boat').press('y');
  await live.getByLabel('Postcode').pressSequentially('AB1');
  await live.keyboard.press('Enter');
  await live.getByRole('button', { name: 'Load more' }).click();
  const { app, lines } = await finish();
  expect(lines).toEqual([
    'optional click #accept',
    'select [name="boat"] = Yacht',
    'fill [name="postcode"] = AB1',
    'press Enter',
    'click text="Load more"',
  ]);
  await app.getByText('The steps work. 1 optional step had nothing to do.').waitFor();
  expect(await app.getByLabel('The page after the steps').inputValue()).toContain(
    'Yacht berths near AB1\nBerth nine is free',
  );
  await app.getByText('These steps send a form').waitFor();
  expect(await accessibilityViolations(app)).toEqual([]);
  await app.getByRole('button', { name: 'Save anyway' }).click();
  await app.getByRole('link', { name: 'Show all watches' }).waitFor();
  await expect.poll(() => app.locator('.watch-list .badge').textContent(), { timeout: 60_000 }).toBe('Watching');
  site.routes['/shop'] = shop('taken');
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['taken']);
});

test('a recorded password is kept as a secret, and a refused sign-in pauses the watch', async () => {
  const account = serveSignIn(site, '/account');
  const { live, finish } = await record('/account');
  await live.getByLabel('Name').fill('skipper');
  await live.getByLabel('Password').fill(account.password);
  await live.getByRole('button', { name: 'Sign in' }).click();
  await live.getByText('Your balance').waitFor();
  await live.getByText('click text="Sign in"').waitFor();
  const { app, lines } = await finish();
  expect(lines[1]).toBe('optional fill #f2 = (secret)');
  await app.getByText('The steps work.').waitFor();
  account.password = 'changed';
  await app.getByRole('button', { name: 'Save anyway' }).click();
  await app.getByText('The site did not accept the sign-in').waitFor();
  await statusIn(app).toBe('Sign-in failed');
  await app.getByRole('button', { name: 'Resume' }).waitFor();
  await (await browser.openApp('watches')).getByRole('button', { name: 'Failing 1' }).waitFor();
  await app.bringToFront();
  expect(account.tries).toBe(3);
  expect(JSON.stringify(await askStore(app, 'watches', 'getAll()'))).not.toContain('sesame');
  expect(JSON.stringify(await askStore(app, 'watchSecrets', 'getAll()'))).toContain('sesame');

  await app.getByRole('button', { name: 'Edit the steps' }).click();
  await app.getByLabel('Secret of step 2').fill('changed');
  await app.getByRole('button', { name: 'Save anyway' }).click();
  await expect.poll(() => app.locator('.watch-list .badge').textContent(), { timeout: 60_000 }).toBe('Watching');
});

test('steps that were all skipped are not said to work', async () => {
  site.routes['/once'] = framed(
    `${STORY}<button id="accept">Accept</button>`,
    `if (localStorage.ok) accept.remove(); else accept.onclick = () => { localStorage.ok = 1 }`,
  );
  const { live, finish } = await record('/once');
  await live.getByRole('button', { name: 'Accept' }).click();
  const { app } = await finish();
  await app.getByLabel('Step 1', { exact: true }).fill('optional click #accept');
  await app.getByRole('button', { name: 'Try them' }).click();
  await app.getByText('No step had anything to do').waitFor();
});

test('a watch that is added by address sees a little text that comes late, and reaches no private address', async () => {
  site.routes['/berth'] = 'Berth nine is free';
  site.routes['/late'] = framed(
    `${STORY}<p id="slot">Fetching the latest…</p><img src="${site.url('/private')}">`,
    `setTimeout(() => { ${fill('/berth')} }, 2500)`,
  );
  await (await browser.openApp()).evaluate(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
  const app = await addWatch(browser, at('/late'));
  await app.getByText('read in a tab').waitFor();
  expect(site.requests.map(({ url }) => url)).not.toContain('/private');
  site.routes['/berth'] = (_, response) => response.writeHead(500).end();
  await checkNow(app);
  const { state } = await askStore<WatchRow>(app, 'watches', `get('${idIn(app)}')`);
  expect(state.failure.message).toContain('Could not load the berths');
});
