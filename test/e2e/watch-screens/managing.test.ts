import { afterAll, beforeEach, expect, test } from 'vitest';
import { accessibilityViolations, type Chromium, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  askStore,
  badgeIn,
  checkNow,
  editWatch,
  idIn,
  save,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { installHost } from '../../support/host.ts';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { step } from '../../support/step.ts';

const NAMES = ['Anchors', 'Buoys', 'Charts', 'Dinghies', 'Engines'];
const site = await startSite(Object.fromEntries(NAMES.map((name) => [`/${name}`, article(name, '<p>Sold out</p>')])));
const smtp = await startSmtp();
afterAll(() => Promise.all([site.stop(), smtp.stop()]));
let browser: Chromium;
beforeEach(async ({ task }) => {
  smtp.mails.length = 0;
  browser = await launchChromium({
    home: await installHost(),
    env: smtp.env,
    keepWelcome: task.name.startsWith('from the first-run page'),
  });
  await browser.allow('harbour.test');
  return () => browser.close();
});

const at = (path: string) => site.url(path, 'harbour.test');
const tabAt = (ending: string) => browser.context.pages().find((page) => page.url().endsWith(ending));
const namesIn = (app) => expect.poll(() => app.locator('.watch-list .name').allTextContents());

test('from the first-run page, five watches are added and managed together', async () => {
  await step('the first-run page opens by itself and leads to a first watch, named after its page', async () => {
    await expect.poll(() => tabAt('#/welcome')).toBeDefined();
    const welcome = tabAt('#/welcome');
    await welcome.getByLabel('Address to watch').fill('mailto:ann');
    expect(await accessibilityViolations(welcome)).toEqual([]);
    await welcome.keyboard.press('Enter');
    await welcome.getByText('is not a web address').waitFor();
    await welcome.getByLabel('Address to watch').fill(at('/Anchors#top'));
    await welcome.keyboard.press('Enter');
    await namesIn(welcome).toEqual(['Anchors']);
    await statusIn(welcome).toBe('Watching');
  });

  await step('the shortcuts, the context menu and "watch all tabs" add watches, each page once', async () => {
    for (const path of ['/Anchors', '/Buoys', '/Dinghies', '/Engines']) await browser.open(at(path));
    const app = await browser.openApp('watches');
    // A headless browser has no keys or menus of its own, so their events are raised in the background.
    const worker = await browser.worker();
    // A raised event is no user gesture, without which even a granted permission cannot be asked for.
    await worker.evaluate('chrome.permissions.request = chrome.permissions.contains, 0');
    const [tab] = await worker.evaluate<object[]>(`chrome.tabs.query({ title: 'Buoys' })`);
    await worker.evaluate(`chrome.commands.onCommand.dispatch('watch-page', ${JSON.stringify(tab)})`);
    await worker.evaluate(
      `chrome.contextMenus.onClicked.dispatch({ menuItemId: 'watch-link', linkUrl: '${at('/Charts')}' })`,
    );
    await namesIn(app).toEqual(NAMES.slice(0, 3));
    await worker.evaluate(`chrome.commands.onCommand.dispatch('open-changes')`);
    await expect.poll(() => tabAt('#/changes')).toBeDefined();

    // The answer to the question about reading all tabs is no, which leaves those of allowed sites.
    await app.evaluate(`{
    const { request, contains } = chrome.permissions;
    chrome.permissions.request = (asked, ...rest) => (asked.permissions.length ? contains : request)(asked, ...rest);
  }`);
    await app.getByRole('button', { name: 'Watch all tabs' }).click();
    await app.getByRole('button', { name: 'Watch 2 pages' }).click();
    await namesIn(app).toEqual(NAMES);
    await expect.poll(() => app.locator('.watch-list .badge.good').count()).toBe(5);
  });

  await step('tags, search and bulk actions reach just the watches shown, and deleting can be undone', async () => {
    const app = await browser.openApp('watches');
    const bulk = (name: string) =>
      app.getByRole('region', { name: 'Selected watches' }).getByRole('button', { name }).click();
    await app.getByLabel('Select Buoys').check();
    await app.getByLabel('Select Charts').check();
    await bulk('Tags and interval');
    await app.getByLabel('Add tags').fill('safety, sea');
    await save(app);
    await app.getByLabel('Tag', { exact: true }).selectOption('safety');
    await namesIn(app).toEqual(['Buoys', 'Charts']);
    expect(await accessibilityViolations(app)).toEqual([]);

    for (const name of NAMES) site.routes[`/${name}`] = article(name, '<p>In stock</p>');
    await bulk('Check now');
    await app.getByText('Checked 2 pages: 2 changed, 0 failed').waitFor();
    await badgeIn(app).toBe('2');

    await app.getByLabel('Search watches').fill('CHA');
    await bulk('Pause');
    await statusIn(app).toBe('Paused');
    await bulk('Delete');
    await badgeIn(app).toBe('1');
    await app.getByLabel('Search watches').fill('');
    await namesIn(app).toEqual(['Buoys']);
    await app.getByRole('button', { name: 'Undo' }).click();
    await badgeIn(app).toBe('2');

    await app.getByRole('link', { name: /^Changes/ }).click();
    await app.getByRole('button', { name: 'Mark all as read' }).click();
    await badgeIn(app).toBe('');
    await app.getByRole('link', { name: /Charts/ }).click();
    await app.frameLocator('iframe').locator('ins').getByText('In stock').waitFor();
  });
});

test('mail and webhooks carry only name and link until content is asked for, and wait in the outbox', async () => {
  const posts: string[] = [];
  let accepting = true;
  site.routes['/hook'] = async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    if (accepting) posts.push(body);
    response.writeHead(accepting ? 204 : 503).end();
  };
  const change = (sum: string) => {
    site.routes['/balance'] = article('Balance', `<p>You owe ${sum} shillings.</p>`);
  };
  change('ten');
  const app = await addWatch(browser, at('/balance'));
  await app.getByRole('button', { name: 'Edit' }).click();
  await app.getByText('Mail and webhooks').click();
  await app.getByLabel('Mail to').fill('ann@example.org');
  await app.getByRole('button', { name: 'Add a webhook' }).click();
  await app.getByLabel('Webhook address').fill(at('/hook'));
  await app.getByRole('button', { name: 'Test' }).click();
  await app.getByText('The test arrived.').waitFor();
  await save(app);

  change('twelve');
  await checkNow(app);
  await expect.poll(() => [smtp.mails.length, posts.length]).toEqual([1, 2]);
  for (const sent of [JSON.stringify(smtp.mails[0]), posts[1]]) {
    expect(sent).toContain(at('/balance'));
    expect(sent).not.toContain('shillings');
  }

  await editWatch(app, 'Mail and webhooks', { 'Include the page’s content': true });
  accepting = false;
  change('twenty');
  await checkNow(app);
  await app.getByText('An alert is waiting to be sent').waitFor();
  await expect.poll(() => smtp.mails[1]?.html).toMatch(/<ins[^>]*>twenty<\/ins>/);
  accepting = true;
  const settings = await browser.openApp('settings');
  await settings.getByRole('button', { name: 'Try now' }).click();
  await expect.poll(() => posts[2]).toContain('twenty shillings');
  await settings.getByText('The outbox holds').waitFor({ state: 'detached' });
});

test('a waiting alert follows a corrected address, can be discarded, and is not overtaken', async () => {
  const posts: string[] = [];
  let status = 503;
  site.routes['/queue'] = async (request, response) => {
    const { summary } = JSON.parse(Buffer.concat(await request.toArray()).toString());
    if (status === 204) posts.push(summary);
    response.writeHead(status).end();
  };
  const show = (time: string) => {
    site.routes['/ferry'] = article('Ferry', `<p>Leaves at ${time}</p>`);
  };
  show('nine');
  const app = await addWatch(browser, at('/ferry'));
  await app.getByRole('button', { name: 'Edit' }).click();
  await app.getByText('Mail and webhooks').click();
  await app.getByLabel('Mail to').fill('nobody@example.org, nobody@example.net, nobody@example.com');
  await app.getByLabel('Include the page’s content').check();
  await app.getByRole('button', { name: 'Add a webhook' }).click();
  await app.getByLabel('Webhook address').fill(at('/queue'));
  await save(app);
  show('ten');
  await checkNow(app);
  // Not every notice: the second fetch of a new watch may see the change too, and offer to ignore it.
  const notices = app.locator('.watch-notice', { has: app.getByRole('button', { name: 'Discard' }) });
  await expect.poll(() => notices.count()).toBe(4);

  await notices.filter({ hasText: 'nobody@example.com' }).getByRole('button', { name: 'Discard' }).click();
  await app.getByText('Discarded 1 alert').waitFor();
  await notices.first().getByRole('button', { name: 'Change the address' }).click();
  await app.getByLabel('Mail to').fill('bo@example.org');
  await save(app);
  await expect.poll(() => smtp.mails.map(({ recipients }) => recipients)).toEqual([['bo@example.org']]);
  await expect.poll(() => notices.count()).toBe(1);

  status = 204;
  show('noon');
  await checkNow(app);
  await expect.poll(() => posts).toEqual(['Leaves at nine → Leaves at ten', 'Leaves at ten → Leaves at noon']);
});

test('a watch starts afresh for another user, and carries on with a new password', async () => {
  const page = (text: string) => (request, response) => {
    const [user] = atob(request.headers.authorization?.slice(6) ?? '').split(':');
    response.writeHead(200, { 'content-type': 'text/html' }).end(article('Account', `<p>${user} ${text}</p>`));
  };
  site.routes['/account'] = page('owes ten');
  const app = await addWatch(browser, site.url('/account', 'ann:old@harbour.test'));
  await editWatch(app, 'JavaScript and password', { 'User name': 'bob' });
  await checkNow(app);
  site.routes['/account'] = page('owes two');
  await editWatch(app, 'JavaScript and password', { Password: 'new' });
  await checkNow(app);
  const { versions } = await askStore(app, 'histories', `get('${idIn(app)}')`);
  expect(versions.flatMap(({ summary }) => summary ?? [])).toEqual(['bob owes ten → bob owes two']);
});
