import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { Chromium } from './chromium.ts';

/** The builder on a page whose site is allowed, once the page can be clicked. */
export async function openBuilder(browser: Chromium, url: string) {
  const app = await browser.openApp('daily');
  await app.getByRole('button', { name: 'Add a page' }).click();
  await app.getByLabel('Address').fill(url);
  await app.getByRole('button', { name: 'Choose what to take' }).click();
  await app.locator('[data-ready]').waitFor();
  return app;
}

export function tableIn(builder: Page) {
  return expect.poll(() => builder.locator('.matches td:first-child').allTextContents());
}

export function headlinesIn(app: Page, heading: string, which = 'li') {
  return expect.poll(() => app.getByRole('region', { name: heading }).locator(`${which} .headline`).allTextContents());
}

export async function choose(app: Page, menu: string, item: string) {
  await app.getByRole('button', { name: menu, exact: true }).click();
  await app.getByRole('menuitem', { name: item }).click();
}

export async function exported(app: Page, item: string, encoding: BufferEncoding = 'utf8') {
  const [download] = await Promise.all([app.waitForEvent('download'), choose(app, 'Export', item)]);
  return readFileSync(await download.path(), encoding);
}

export async function importFile(app: Page, item: string, name: string, text: string | Buffer) {
  const [chooser] = await Promise.all([app.waitForEvent('filechooser'), choose(app, 'More', item)]);
  await chooser.setFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
}
