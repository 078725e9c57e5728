import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite({ '/': '<title>Harbour &lt;b&gt;news</title><p>Calm seas' });
const browser = await launchChromium();
afterAll(() => Promise.all([browser.close(), site.stop()]));

test('the toolbar button shows the current page, its title as text', async () => {
  const popup = await browser.clickToolbar(await browser.open(site.url('/', 'harbour.test')));
  expect(await popup.getByRole('heading', { level: 1 }).textContent()).toBe('Harbour <b>news');
  expect(await accessibilityViolations(popup)).toEqual([]);
});

test('on a page that is not on the web, the popup says what to do', async () => {
  const popup = await browser.clickToolbar(await browser.open('chrome://version/'));
  expect(await popup.getByRole('heading', { level: 1 }).textContent()).toBe('No web page here');
});
