import { readFileSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';

type Point = readonly [x: number, y: number];

export async function middleOf(locator: Locator): Promise<Point> {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

export async function drag(page: Page, from: Point, to: Point) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

export const pick = (page: Page, name: string) => page.getByRole('menu').getByText(name, { exact: true }).click();

/** The file that `action` hands to the browser's downloads. */
export async function downloadOf(page: Page, action: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

/** Answers the file chooser that `action` opens. */
export async function upload(
  page: Page,
  { name, text }: { name: string; text: string },
  action: () => Promise<unknown>,
) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), action()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) });
}

/** Types an address into the Crawler and opens it. */
export async function crawl(page: Page, url: string) {
  await page.getByLabel('Address to crawl').fill(url);
  await page.keyboard.press('Enter');
}

/** Finds a circle by search, which selects it and brings it to the middle, and gives where it is. */
export async function circleNamed(page: Page, words: string) {
  await page.getByLabel('Search the map').fill(words);
  await page.keyboard.press('Enter');
  await page.getByLabel('Search the map').fill('');
  return middleOf(page.locator('.map-ring'));
}
