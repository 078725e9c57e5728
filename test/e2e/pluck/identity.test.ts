import { afterAll, expect, test } from 'vitest';
import { writeBackup } from '../../../shared/backup-format.ts';
import { launchChromium } from '../../support/browser/chromium.ts';
import { choose, exported, headlinesIn } from '../../support/browser/pluck-screens.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('127.0.0.1');
afterAll(() => Promise.all([browser.close(), site.stop()]));

const targetRow = (id: string, name: string, path: string) => [
  'plucks',
  { id, order: 1, intervalMs: 0, target: { name, title: id, url: site.url(path), regex: '<b>(?<title>.*?)</b>' } },
];

async function restore(rows, message: string) {
  let backup = '';
  for await (const line of writeBackup(rows, 1)) backup += line;
  const settings = await browser.openApp('settings');
  const chooser = settings.waitForEvent('filechooser');
  await settings.getByRole('button', { name: 'Restore from a file' }).click();
  await (await chooser).setFiles({ name: 'b.jsonl', mimeType: 'text/plain', buffer: Buffer.from(backup) });
  await settings.getByText(message).waitFor();
  await settings.close();
}

test('a target starts afresh for another user, and keeps its items through a new password', async () => {
  const pages = { 'ann:one': '<b>Rent</b>', 'ann:two': '<b>Rent</b> <b>Tax</b>', 'bob:three': '<b>Mooring</b>' };
  site.routes['/inbox'] = (request, response) => {
    const login = Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
    response.writeHead(pages[login] ? 200 : 401, { 'content-type': 'text/html' }).end(pages[login]);
  };
  await restore([targetRow('Inbox', 'inbox', '/inbox')], 'Restored 1');
  const app = await browser.openApp('daily');
  async function signIn(user: string, password: string) {
    await choose(app, 'More for Inbox', 'Keywords and schedule');
    await app.getByText('Name and login').click();
    await app.getByLabel('User').fill(user);
    await app.getByLabel('Password').fill(password);
    await app.getByRole('button', { name: 'Save' }).click();
    await app.getByRole('dialog').waitFor({ state: 'detached' });
  }

  await signIn('ann', 'one');
  await app.getByRole('button', { name: 'Allow', exact: true }).click();
  await headlinesIn(app, 'Inbox').toEqual(['Rent']);
  await signIn('ann', 'two');
  await choose(app, 'More for Inbox', 'Refresh now');
  await headlinesIn(app, 'Inbox', '.fresh').toEqual(['Tax']);

  // The target is checked only when asked, so this also shows that the new user is fetched at once.
  await signIn('bob', 'three');
  await headlinesIn(app, 'Inbox').toEqual(['Mooring']);
  await headlinesIn(app, 'Inbox', '.fresh').toEqual([]);

  // A failure keeps the last items, but never another user's.
  await signIn('cy', 'wrong');
  await app.getByRole('region', { name: 'Inbox' }).locator('.notice').waitFor();
  await headlinesIn(app, 'Inbox').toEqual([]);
});

test('a restored target whose name is taken gets another, and is not restored twice', async () => {
  await restore([targetRow('Harbour', 'news', '/harbour')], 'Restored 1');
  const clashing = [targetRow('Town', 'News', '/town'), targetRow('Coast', 'news', '/coast')];
  await restore(clashing, 'Restored 2');
  await restore(clashing, 'here already');

  const { targets } = JSON.parse(await exported(await browser.openApp('daily'), 'JSON'));
  const named = targets.filter(({ name }) => /^news/i.test(name)).map(({ name, url }) => `${name} ${url}`);
  expect(named.sort()).toEqual([
    `news ${site.url('/harbour')}`,
    `news-2 ${site.url('/town')}`,
    `news-3 ${site.url('/coast')}`,
  ]);
});
