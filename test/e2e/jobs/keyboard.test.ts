import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { writeFiles } from '../../support/folders.ts';
import { installHost, startHost } from '../../support/host.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startSite } from '../../support/servers/site.ts';
import { LONG_AGO } from '../../support/sync-pair.ts';

const many = <Item>(length: number, make: (index: number) => Item) => Array.from({ length }, (_, index) => make(index));

test('among hundreds of jobs, a mirror and a sync are made, run and looked into by keyboard alone', async () => {
  const site = await startSite({
    '/': `<title>Minutes</title>${many(400, (index) => `<a href=lost-${index}>.</a>`).join('')}<a href=shut>.</a>`,
    '/shut': (_request, response) => response.writeHead(403).end(),
  });
  const [ftp, home] = await Promise.all([startPyftpdlib(), installHost()]);
  const host = startHost({ home });
  const text = many(250, (index) => `[HTTP]\nNAME=Old ${index}\nURL=old${index}.test\nLOCATION=o${index}\n[END]\n`);
  await host.call('jobs.import', { fileName: 'WEBUTIL.INI', text: text.join('') }).finally(host.close);
  const browser = await launchChromium({ home });
  onTestFinished(() => Promise.all([browser.close(), site.stop(), ftp.stop()]).then());
  const page = await browser.openApp('jobs');
  await page.setViewportSize({ width: 400, height: 800 });
  const { keyboard } = page;
  const sees = (words: string) => page.getByText(words).first().waitFor();
  const focused = () =>
    page.evaluate(() => {
      const control = document.activeElement;
      return (control.ariaLabel ?? (control.labels?.[0] ?? control).textContent).trim();
    });
  async function tabTo(name: string, key = 'Tab') {
    for (let presses = 0; presses < 20; presses++) {
      await keyboard.press(key);
      if ((await focused()).startsWith(name)) return;
    }
    throw new Error(`Twenty presses of ${key} do not reach "${name}".`);
  }
  async function choose(name: string, key?: string) {
    await tabTo(name, key);
    await keyboard.press('Enter');
  }
  async function fill(name: string, value: string) {
    await tabTo(name);
    await keyboard.type(value);
  }
  async function isSound() {
    expect([await accessibilityViolations(page), await page.evaluate('document.documentElement.scrollWidth')]).toEqual([
      [],
      400,
    ]);
  }

  await sees('Old 99');
  await choose('New mirror');
  await expect.poll(focused).toBe('Address');
  await keyboard.type(`${site.url()}\n`);
  await sees('401 failed');
  await tabTo('Old 0');
  await choose('127.0.0.1', 'ArrowUp');
  await sees('/shut');
  await fill('Search in Errors', 'lost-399');
  await page.getByRole('list', { name: 'answered 404' }).getByText('/lost-399').waitFor();
  await isSound();
  await choose('All jobs', 'Shift+Tab');
  await expect.poll(focused).toBe('127.0.0.1');

  await keyboard.press('End');
  await choose('Show more');
  await expect.poll(focused).toBe('Old 99');
  await choose('Delete Old 99');
  await sees('Deleted “Old 99”');
  await page.getByRole('link', { name: 'Old 99' }).waitFor({ state: 'detached' });
  await keyboard.press('Control+z');
  await page.getByRole('link', { name: 'Old 99' }).waitFor();

  const local = join(home, 'Sitewake/club');
  writeFiles(local, Object.fromEntries(many(12, (index) => [`old/${index}`, 'old'])), LONG_AGO);
  await choose('New sync', 'Shift+Tab');
  await expect.poll(focused).toBe('Server and its folder');
  await keyboard.type(ftp.url());
  await fill('Folder on this computer', 'club');
  await fill('Delete on the server', ' ');
  await choose('Save');
  await sees('All jobs');
  await choose('Sync now');
  await sees('12 files uploaded');

  rmSync(join(local, 'old/0'));
  writeFiles(local, Object.fromEntries(many(1500, (index) => [`new/${index}`, 'new'])), LONG_AGO);
  await choose('Preview', 'Shift+Tab');
  await sees('1,500 files to upload, 1 file to delete');
  await page.getByRole('list', { name: 'Delete on server' }).getByText('old/0').waitFor();
  await isSound();
  await keyboard.press('Escape');
  await expect.poll(focused).toBe('Preview');

  rmSync(local, { recursive: true });
  writeFiles(local, { 'index.html': 'new' }, LONG_AGO);
  await choose('Sync now');
  await sees('Needs an answer');
  await choose('No');
  await sees('until its deletion is agreed to');
  expect(readdirSync(join(ftp.root, 'old'))).toHaveLength(12);
});
