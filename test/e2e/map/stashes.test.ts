import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { accessibilityViolations, type Chromium, launchChromium } from '../../support/browser/chromium.ts';
import { downloadOf, drag, middleOf, pick, upload } from '../../support/browser/stalker-screen.ts';
import { installHost } from '../../support/host.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const site = await startSite({
  '/': '<title>Harbour</title><a href=/tides>Tide tables</a>',
  '/tides': '<title>Tides</title>',
});
const at = (path: string) => site.url(path, 'harbour.test');
afterAll(site.stop);
let browser: Chromium;
let app: Page;
beforeEach(async () => {
  browser = await launchChromium({ home: await installHost() });
  app = await browser.openApp('stashes');
  return () => browser.close();
});

const lists = (...titles: string[]) => expect.poll(() => app.locator('.members a').allTextContents()).toEqual(titles);
const undo = () => app.getByRole('button', { name: 'Undo' }).last().click();
const fromMenu = (button: string, item: string) => async () => {
  await app.getByRole('button', { name: button, exact: true }).click();
  await pick(app, item);
};

test('a stash is made, filled, sorted, deleted, brought back and watched', async () => {
  await step('the popup adds the page to a new stash, with a note', async () => {
    await app.getByText('Keep the links that matter').waitFor();
    const popup = await browser.clickToolbar(await browser.open(at('/')));
    await popup.getByRole('tab', { name: 'Stash' }).click();
    await popup.getByLabel('Name of the new stash').fill('Sailing');
    await popup.getByLabel('Note').fill('Berths and fees');
    await popup.getByRole('button', { name: 'Stash this page' }).click();
    await popup.getByText('This page is in Sailing.').waitFor();
    expect(await accessibilityViolations(popup)).toEqual([]);
    await lists('Harbour');
  });

  await step("a link's context menu and the shortcut add to the stash used last, and members link up", async () => {
    // The browser's own menus and shortcuts are out of a test's reach, so their events are raised directly.
    await (await browser.worker()).evaluate(`(async () => {
      const [tab] = (await chrome.tabs.query({})).filter(({ url }) => url === '${at('/')}');
      chrome.contextMenus.onClicked.dispatch({ menuItemId: 'stash-link', linkUrl: '${at('/tides')}' }, tab);
    })()`);
    await lists('Harbour', 'Tide tables');
    await (await browser.worker()).evaluate(
      `chrome.commands.onCommand.dispatch('stash-page', { url: '${at('/moon')}', title: 'Moon' })`,
    );
    await lists('Harbour', 'Tide tables', 'Moon');
    await app.bringToFront();
    expect(await app.locator('.member-links').allInnerTexts()).toEqual(['Links to Tide tables']);
    expect(await accessibilityViolations(app)).toEqual([]);
  });

  await step('links are reordered by mouse and by keys, edited, found, removed and brought back', async () => {
    await drag(app, await middleOf(app.locator('.grip').last()), await middleOf(app.locator('.grip').first()));
    await lists('Moon', 'Harbour', 'Tide tables');
    await app.getByRole('link', { name: 'Moon' }).press('Alt+ArrowDown');
    await lists('Harbour', 'Moon', 'Tide tables');
    await app.keyboard.press('Alt+ArrowDown');
    await lists('Harbour', 'Tide tables', 'Moon');

    await app.getByLabel('Edit the title and note').last().click();
    await app.getByLabel('Note', { exact: true }).fill('Spring and neap');
    await app.getByRole('button', { name: 'Save' }).click();
    // Unlike a click, filling does not wait for what lies in front.
    await app.getByRole('dialog').waitFor({ state: 'detached' });
    await app.getByLabel('Search all stashes').fill('NEAP moon');
    await lists('Moon');
    await app.getByLabel('Search all stashes').fill('');

    await app.getByLabel('Remove').nth(1).click();
    await lists('Harbour', 'Moon');
    await undo();
    await lists('Harbour', 'Tide tables', 'Moon');
    expect(await app.locator('.member-links').count()).toBe(1);
  });

  await step('a list is added as a whole or not at all', async () => {
    await upload(app, { name: 'a.txt', text: 'buoys.test\nnonsense' }, fromMenu('Add', 'From a file…'));
    await app.getByText('a.txt, line 2').waitFor();
    await upload(app, { name: 'a.txt', text: `buoys.test\n${at('/')}` }, fromMenu('Add', 'From a file…'));
    await app.getByText('Added 1 link').waitFor();
    await lists('Harbour', 'Tide tables', 'Moon', 'buoys.test');
    await undo();
    await lists('Harbour', 'Tide tables', 'Moon');
  });

  await step('a deleted stash comes back by Undo, and from its .stx file', async () => {
    const saved = await downloadOf(app, fromMenu('Export', 'Save as .stx'));
    expect(saved.name).toBe('Sailing.stx');
    await fromMenu('More for this stash', 'Delete the stash')();
    await app.getByText('Deleted Sailing').waitFor();
    await undo();
    await lists('Harbour', 'Tide tables', 'Moon');
    await fromMenu('More for this stash', 'Delete the stash')();
    await lists();
    await upload(app, saved, () => app.getByText('Open a file').click());
    await lists('Harbour', 'Tide tables', 'Moon');
    expect((await downloadOf(app, fromMenu('Export', 'Save as Markdown'))).text).toContain(
      `- [Harbour](<${at('/')}>)  \n  Berths and fees  \n  Links to Tide tables\n`,
    );
  });

  await step('opening the file of an existing stash adds only what it lacks, and makes no second stash', async () => {
    const saved = await downloadOf(app, fromMenu('Export', 'Save as .stx'));
    const open = () => upload(app, saved, () => app.getByText('Open a file').click());
    await open();
    await app.getByText('Already in Sailing.').waitFor();
    await app.getByLabel('Remove').last().click();
    await lists('Harbour', 'Tide tables');
    await open();
    await lists('Harbour', 'Tide tables', 'Moon');
    expect(await app.getByRole('link', { name: /^Sailing/ }).count()).toBe(1);
  });

  await step('two tabs that add at once lose nothing', async () => {
    const tabs = [app, await browser.openApp('stashes')];
    for (const [index, tab] of tabs.entries()) {
      await tab.getByRole('button', { name: 'Add', exact: true }).click();
      await pick(tab, 'Addresses…');
      await tab.getByLabel('Addresses').fill(at(`/${index}`));
    }
    await Promise.all(
      tabs.map((tab) => tab.getByRole('dialog').getByText('Add', { exact: true }).dispatchEvent('click')),
    );
    await expect.poll(() => app.locator('.members a').count()).toBe(5);
    await tabs[1].close();
  });

  await step('a whole stash is watched at once', async () => {
    await browser.allow('harbour.test');
    await app.bringToFront();
    await fromMenu('More for this stash', 'Watch all')();
    await app.getByText('Now watching 5 pages.').waitFor();
  });
});

test('all open tabs go into a stash, which is mirrored at once', async () => {
  await browser.allow('127.0.0.1');
  for (const tab of browser.context.pages()) if (tab.url().startsWith('http')) await tab.close();
  for (const path of ['/', '/tides', '/tides?checked']) await browser.open(site.url(path));
  await app.bringToFront();
  await app.evaluate(`chrome.permissions.request({ origins: ['http://127.0.0.1/*'] })`);
  // Marked as those are in which a watch is being checked.
  await app.evaluate(
    `chrome.tabs.query({ url: 'http://127.0.0.1/*checked' }).then(([tab]) => chrome.tabs.update(tab.id, { muted: true }))`,
  );
  // No test can answer the question about tabs. Those of a permitted site are seen without it.
  await app.evaluate(
    `chrome.runtime.sendMessage({ service: 'stash', method: 'addOpenTabs', params: { name: 'Tabs' } })`,
  );
  await app.getByRole('link', { name: /^Tabs/ }).click();
  await lists('Harbour', 'Tides');
  expect(await app.locator('.member-links').allInnerTexts()).toEqual(['Links to Tides']);

  await fromMenu('More for this stash', 'Mirror all')();
  await app.getByText('Mirroring 2 pages.').waitFor();
  const saved = () =>
    readdirSync(join(browser.home, 'Sitewake', 'Tabs'), { recursive: true, encoding: 'utf8' }).map((path) =>
      basename(path),
    );
  await expect.poll(saved).toEqual(expect.arrayContaining(['index.html', 'tides.html']));
});
