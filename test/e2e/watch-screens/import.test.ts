import { readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { installHost } from '../../support/host.ts';
import { EXPORTS } from '../../support/samples/watch-exports.ts';
import { startSite } from '../../support/servers/site.ts';
import { startSmtp } from '../../support/servers/smtp.ts';
import { watchList } from '../../support/watch-list.ts';

const site = await startSite({ '*': '<p id=times>Ferry at nine<p>Rain' });
const smtp = await startSmtp({ login: 'ann@example.org:secret' });
const browser = await launchChromium({ home: await installHost() });
afterAll(() => Promise.all([browser.close(), site.stop(), smtp.stop()]));
await browser.allow('127.0.0.1');

async function choose(page, button, name, content) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: button }).click(),
  ]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) });
}

test('an import previews what comes, what is lost and what is left out', async () => {
  const page = await browser.openApp('watches');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  const dialog = page.getByRole('dialog');
  await choose(page, 'Choose a file', 'notes.txt', 'Buy more rope');
  expect(await dialog.getByRole('alert').textContent()).toContain('notes.txt, line 1');
  await choose(page, 'Choose a file', 'urls.yaml', EXPORTS['urls.yaml']);
  await dialog.getByRole('button', { name: 'Import 3 watches' }).waitFor();
  const [skipped, incomplete] = await dialog.getByRole('listitem').allTextContents();
  expect(skipped).toMatch(/Disk space.*runs a command/);
  expect(incomplete).toMatch(/Tide tables.*Paused.*Not carried over.*shellpipe/);
  expect(await accessibilityViolations(page)).toEqual([]);
  await choose(page, 'Choose another file', 'backup.zip', EXPORTS['changedetection.zip']);
  await dialog.getByRole('checkbox', { name: 'Sails' }).uncheck();
  await dialog.getByRole('button', { name: 'Import 1 watch' }).waitFor();
  await page.close();
});

test('a url.list comes in with its ignore file, and goes out without its password for the command to run', async () => {
  const page = await browser.openApp('watches');
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  const list = `Auth = ann:secret\n\nURL = ${site.url('/a')}\nName = Ferries\nOnly = #times\n\nURL = ${site.url('/b')}\nIgnore = sky.ignore`;
  await choose(page, 'Choose a file', 'url.list', list);
  await choose(page, 'Add that file', 'sky.ignore', 'rain\nsun');
  await page.getByText('Not carried over').waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Import 2 watches' }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });

  await page.getByRole('button', { name: 'Export' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save url.list' }).click(),
  ]);
  const exported = readFileSync(await download.path(), 'utf8');
  expect(download.suggestedFilename()).toBe('url.list');
  expect(exported).not.toContain('secret');
  const command = watchList(exported);
  expect((await command.check()).statuses).toEqual(['new', 'new']);
  site.routes['*'] = '<p id=times>Ferry at nine<p>Sun';
  expect((await command.check()).statuses).toEqual(['same', 'same']);
});

test('Settings sets up mail, and its test button says what is wrong or sends', async () => {
  const page = await browser.openApp('settings');
  const mail = page.getByRole('region', { name: 'Mail' });
  await mail.getByLabel('SMTP server').fill('127.0.0.1');
  await mail.getByLabel('Encryption').selectOption('none');
  await mail.getByLabel('Port').fill(String(smtp.port));
  await mail.getByLabel('User name').fill('ann@example.org');
  await mail.getByLabel('Address for the test').fill('bo@example.org');
  for (const [password, result] of [
    ['wrong', 'Check the user name and password'],
    ['secret', 'on its way'],
  ]) {
    await mail.getByLabel('Password').fill(password);
    await mail.getByRole('button', { name: 'Send a test' }).click();
    await mail.getByText(result).waitFor();
  }
  expect(smtp.mails).toMatchObject([{ subject: 'Sitewake test', recipients: ['bo@example.org'] }]);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.reload();
  expect(await mail.getByLabel('SMTP server').inputValue()).toBe('127.0.0.1');
  expect(await mail.getByLabel('Password').inputValue()).toBe('');
});
