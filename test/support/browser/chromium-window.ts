import { expect, vi } from 'vitest';
import { launchChromium } from './chromium.ts';
import { type Display, SCREEN } from './display.ts';

const WINDOW = { width: 1000, height: 700 };
const WHITE = 0xffffff;
/** A place where the tests' pages are blank. */
const BLANK = [200, 400] as const;
const NOTIFICATION = [SCREEN.width - 200, SCREEN.height - 40] as const;

/** Chromium in a real window, and the parts of it that no driver reaches. The page in front must be white. */
export async function launchChromiumWindow(display: Display) {
  const flags = ['--window-position=0,0', `--window-size=${WINDOW.width},${WINDOW.height}`];
  const browser = await launchChromium({ display: display.name, flags });
  const { xdotool, untitledWindows, screenshot } = display;
  const menus = async () => (await untitledWindows()).filter(({ x }) => x < WINDOW.width);
  const notifications = async () => (await untitledWindows()).filter(({ x }) => x >= WINDOW.width);

  /** The permission prompt is no window of its own. It is a white box at the top of the dimmed page. */
  function promptCorner() {
    const colourAt = screenshot();
    if (colourAt(...BLANK) === WHITE) return undefined;
    let [x, y] = [WINDOW.width / 2, WINDOW.height - 1];
    while (y > 0 && colourAt(x, y) !== WHITE) y--;
    if (y === 0) return undefined;
    while (colourAt(x, y - 15) === WHITE) x++;
    return { x, y };
  }

  return {
    ...browser,

    /** Opens a page, and waits until it is on the screen and has the keyboard. */
    async show(url: string) {
      const page = await browser.open(url);
      const title = `^${await page.title()} - `;
      await xdotool('search', '--sync', '--onlyvisible', '--name', title, 'windowfocus', '--sync');
      await expect.poll(() => screenshot()(...BLANK)).toBe(WHITE);
      return page;
    },

    /** Chooses from Sitewake's part of the context menu. The first item is 1. */
    async chooseInMenu(item: number, at: readonly number[] = BLANK) {
      await xdotool('mousemove', ...at, 'click', 3);
      await expect.poll(menus).toHaveLength(1);
      await xdotool('key', 's');
      await expect.poll(menus).toHaveLength(2);
      await xdotool('key', 'Home', ...Array(item - 1).fill('Down'), 'Return');
      await expect.poll(menus).toHaveLength(0);
    },

    async answerPrompt(answer: 'Allow' | 'Deny') {
      await expect.poll(promptCorner).toBeDefined();
      // Chromium ignores a click within half a second of the prompt's opening or of the last click, and shows no sign of it.
      await vi.waitUntil(
        async () => {
          const corner = promptCorner();
          if (corner) await xdotool('mousemove', corner.x - (answer === 'Allow' ? 55 : 135), corner.y - 38, 'click', 1);
          return screenshot()(...BLANK) === WHITE;
        },
        { timeout: 30_000, interval: 600 },
      );
    },

    /** Clicks the notification that `cause` raises. */
    async clickNotification(cause: () => Promise<unknown>) {
      const worker = await browser.worker();
      await worker.evaluate(`chrome.notifications.getAll().then((all) =>
        Promise.all(Object.keys(all).map((id) => chrome.notifications.clear(id))))`);
      await expect.poll(notifications).toHaveLength(0);
      // A notification stays for as long as the pointer is over it.
      await xdotool('mousemove', ...NOTIFICATION);
      await cause();
      await expect.poll(async () => (await notifications())[0]?.x).toBeLessThan(NOTIFICATION[0] - 100);
      await xdotool('click', 1);
      await expect.poll(notifications).toHaveLength(0);
    },
  };
}
