import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { middleOf, pick, upload } from '../../support/browser/stalker-screen.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite({ '/': '<title>Harbour</title>' });
const browser = await launchChromium();
afterAll(() => Promise.all([browser.close(), site.stop()]));
let app: Page;
beforeEach(async () => {
  app = await browser.openApp('stashes');
  return () => browser.closeTabs();
});

const button = (name: string) => app.getByRole('button', { name, exact: true });
const titles = () => app.locator('.members a').allTextContents();
const errors = () => app.locator('.toast.bad').count();

async function openStash(name: string, length: number) {
  const text = Array.from({ length }, (_, index) => `${site.url(`/${index}`)} Link ${index}`).join('\n');
  await upload(app, { name: `${name}.txt`, text }, () => button('Open a file').click());
  await app.getByRole('heading', { name }).waitFor();
}

/** As a hand does it: the screen has answered the first click when the second comes. */
async function doubleClick(control: Locator, answered: () => Promise<unknown>) {
  await control.hover();
  await app.mouse.down();
  await app.mouse.up();
  await answered();
  await app.mouse.down({ clickCount: 2 });
  await app.mouse.up({ clickCount: 2 });
}

test('a double click or a held Enter acts once, though another button has come in its place', async () => {
  await openStash('Charts', 5);
  await doubleClick(button('Remove').first(), () => expect.poll(titles).toHaveLength(4));
  await button('Remove').first().focus();
  await app.keyboard.down('Enter');
  await expect.poll(titles).not.toContain('Link 1');
  await app.waitForSelector('.members :focus');
  await button('Remove').first().focus();
  await app.keyboard.down('Enter');
  await app.keyboard.up('Enter');

  await doubleClick(button('More').first(), () => app.getByRole('menu').waitFor());
  await pick(app, 'Move to the end');
  await expect.poll(titles).toEqual(['Link 3', 'Link 4', 'Link 2']);
});

test('no two stashes get the same name', async () => {
  const named = (name: string) => app.getByRole('navigation', { name: 'Stashes' }).getByText(name).allInnerTexts();
  const popup = await browser.clickToolbar(await browser.open(site.url('/')));
  await popup.getByRole('tab', { name: 'Stash' }).click();
  await popup.getByText('All open tabs').waitFor();
  if (await popup.getByRole('combobox').count()) await popup.getByRole('combobox').selectOption('');
  await popup.getByLabel('Name of the new stash').fill('Sailing');
  await popup.locator('form').evaluate((form: HTMLFormElement) => [form.requestSubmit(), form.requestSubmit()]);
  await popup.getByText('This page is in Sailing.').waitFor();
  await app.bringToFront();

  await button('New stash').click();
  await app.getByLabel('Name').fill('sailing');
  await app.keyboard.press('Enter');
  await app.getByText('There is already a stash called Sailing.').waitFor();
  await app.keyboard.press('Escape');
  expect(await named('Sailing')).toEqual(['Sailing']);

  await button('More for this stash').click();
  await pick(app, 'Delete the stash');
  await expect.poll(() => named('Sailing')).toEqual([]);
  await button('New stash').click();
  await app.getByLabel('Name').fill('Sailing');
  await app.keyboard.press('Enter');
  await app.getByRole('button', { name: 'Undo' }).click();
  await expect.poll(() => named('Sailing')).toEqual(['Sailing', 'Sailing 2']);
});

test('a link that is held at the edge scrolls its list, past "Show more" and back', async () => {
  await openStash('Almanac', 104);
  const [x, y] = await middleOf(app.locator('.members .grip').first());
  await app.mouse.move(x, y);
  await app.mouse.down();
  await app.mouse.move(x, 799, { steps: 2 });
  await app.locator('.members li:nth-child(104)[data-drop=below]').waitFor();
  await app.mouse.up();
  await expect.poll(async () => (await titles()).at(-1)).toBe('Link 0');

  await app.locator('.members .grip').nth(20).hover();
  await app.mouse.down();
  await app.mouse.move(x, 1, { steps: 2 });
  await app.locator('.members li:first-child[data-drop=above]').waitFor();
  await app.mouse.up();
  await expect.poll(async () => (await titles())[0]).toBe('Link 21');
});

test('an error goes when the user leaves its screen, tries again, or succeeds at something else', async () => {
  async function fail() {
    await upload(app, { name: 'cut.stx', text: '{"format":"sitewake-stash","ver' }, () =>
      button('Open a file').click(),
    );
    await expect.poll(errors).toBe(1);
  }
  await fail();
  await openStash('Buoys', 2);
  expect(await errors()).toBe(0);
  await fail();
  await app.goBack();
  await expect.poll(errors).toBe(0);
  await fail();
  await app.getByText('cut.stx is cut off before its end').click();
  expect(await errors()).toBe(1);
  await app.getByRole('link', { name: 'Settings' }).click();
  await expect.poll(errors).toBe(0);
});
