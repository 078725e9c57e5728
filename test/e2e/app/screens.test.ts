import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { installHost } from '../../support/host.ts';

const SCREENS = ['Changes', 'Watches', 'Daily', 'Jobs', 'Stalker', 'Stashes', 'Settings'];
const browser = await launchChromium({ home: await installHost() });
const app = await browser.openApp('settings');
afterAll(() => browser.close());

async function visitEach(colorScheme: 'light' | 'dark', width: number) {
  await app.emulateMedia({ colorScheme });
  await app.setViewportSize({ width, height: 700 });
  for (const name of SCREENS) {
    await app.getByRole('navigation', { name: 'Sitewake' }).getByTitle(name).press('Enter');
    await expect.poll(() => app.title()).toContain(name);
    await app.locator('main :is(button, a)').first().waitFor();
    expect([name, ...(await accessibilityViolations(app))]).toEqual([name]);
    expect([name, await app.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth)]).toEqual([
      name,
      0,
    ]);
  }
}

test('every empty screen is reached by keyboard, fits a wide window and passes axe', () => visitEach('light', 1280));

test('so does every screen with data, dark and narrow', async () => {
  const chooser = app.waitForEvent('filechooser');
  await app.getByRole('button', { name: 'Restore from a file' }).click();
  const buffer = readFileSync(resolve(import.meta.dirname, '../../fixtures/formats/backup-1.jsonl'));
  await (await chooser).setFiles({ name: 'b.jsonl', mimeType: 'text/plain', buffer });
  await app.getByText('Restored 1 watch').waitFor();
  await visitEach('dark', 420);
});
