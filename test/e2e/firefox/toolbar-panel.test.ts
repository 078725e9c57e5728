import { afterAll, expect, test, vi } from 'vitest';
import { startDisplay } from '../../support/browser/display.ts';
import { launchFirefox } from '../../support/browser/firefox.ts';
import { article } from '../../support/browser/watch-screens.ts';
import { need } from '../../support/prerequisites.js';
import { startSite } from '../../support/servers/site.ts';

need('firefox-esr');
const display = await startDisplay();
const site = await startSite();
const firefox = await launchFirefox({ display: display.name });
afterAll(() => Promise.all([firefox.close().finally(display.stop), site.stop()]));

/** One of the extension's own tabs, from which the panel's window can be read. */
const app = await firefox.tabAt(/#\/welcome$/);
const inPanel = (expression: string) =>
  app.evaluate(`((view) => view && (${expression}))(browser.extension.getViews({ type: 'popup' })[0])`);
const panelText = () => expect.poll(() => inPanel('view.document.body?.innerText'));

const MIDDLE = `(element) => {
  const [box, view] = [element?.getBoundingClientRect(), element?.ownerDocument.defaultView];
  return box?.width && Math.round(view.mozInnerScreenX + box.x + box.width / 2) + ' ' + Math.round(view.mozInnerScreenY + box.y + box.height / 2);
}`;

/** Moves the real pointer until it is over the element, which may still be moving, and clicks. */
async function click(evaluate: (expression: string) => Promise<unknown>, element: string) {
  let nudge = 0;
  await vi.waitUntil(
    async () => {
      const middle = await evaluate(`(${MIDDLE})(${element})`);
      if (!middle) return false;
      const [x, y] = String(middle).split(' ').map(Number);
      await display.xdotool('mousemove', x + (nudge++ % 2), y);
      return evaluate(`${element}?.matches(':hover') && (${MIDDLE})(${element}) === '${middle}'`);
    },
    { timeout: 30_000 },
  );
  await display.xdotool('click', 1);
}

const QUESTION = `(PopupNotifications.panel.state === 'open' ? PopupNotifications.panel.firstElementChild : undefined)`;
const inWindow = (expression: string) => firefox.inChrome(`return ${expression}`);
const clickToolbar = () => click(inWindow, `document.querySelector('#nav-bar .webextension-browser-action')`);
const clickInPanel = (selector: string) => click(inPanel, `view.document.querySelector('${selector}')`);

test('the real toolbar panel watches a page once the browser’s question is answered, and opens its change', async () => {
  site.routes['/'] = article('Ferry', '<p>The ferry leaves at seven.</p>');
  await firefox.open(site.url('/', 'harbour.test'));
  // With no window manager the focus would follow the pointer, and the panel close as it is entered.
  await display.xdotool('search', '--sync', '--onlyvisible', '--name', 'Ferry', 'windowfocus', '--sync');
  await clickToolbar();
  await panelText().toMatch(/Ferry.*Watch this page/s);
  await clickInPanel('.primary');

  await expect.poll(() => inWindow(`${QUESTION}?.textContent`)).toContain('harbour.test');
  await click(inWindow, `${QUESTION}?.button`);
  await panelText().toContain('Checked just now');
  // The visit, the first copy and the second look.
  await expect.poll(() => site.requests.filter(({ url }) => url === '/').length).toBe(3);

  site.routes['/'] = article('Ferry', '<p>The ferry leaves at eight.</p>');
  await clickInPanel('[aria-label="Check now"]');
  await panelText().toContain('1 unread change');
  await clickInPanel('.change-link');
  await expect.poll(() => inWindow('gBrowser.currentURI.ref')).toMatch(/^\/changes\/.+\/\d+\/\d+$/);
  await expect.poll(() => inPanel('true')).toBeUndefined();
});

test('the shortcuts watch a page, through the panel while its site is not allowed, and open Changes', async () => {
  const visitsTo = (path: string) => site.requests.filter(({ url }) => url === path).length;
  async function pressWatchAt(name: string) {
    site.routes[`/${name}`] = article(name, '<p>It leaves at seven.</p>');
    await firefox.open(site.url(`/${name}`));
    await display.xdotool('search', '--sync', '--onlyvisible', '--name', name, 'windowfocus', '--sync');
    await display.xdotool('key', 'alt+shift+w');
  }
  await pressWatchAt('Bus');
  await clickInPanel('.primary');
  await click(inWindow, `${QUESTION}?.secondaryButton`);
  await panelText().toContain('needs your permission');
  expect(visitsTo('/Bus')).toBe(1);
  await clickInPanel('.primary');
  await click(inWindow, `${QUESTION}?.button`);
  await panelText().toContain('Checked just now');

  await pressWatchAt('Tram');
  await expect.poll(() => visitsTo('/Tram')).toBeGreaterThan(1);
  await display.xdotool('key', 'alt+shift+c');
  await expect.poll(() => inWindow('gBrowser.currentURI.ref')).toBe('/changes');
});
