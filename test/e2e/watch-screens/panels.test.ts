import { afterAll, expect, test } from 'vitest';
import { mailContentOf } from '../../../native-host/notify/mail-message.ts';
import { highlightPage } from '../../../shared/diff/show/highlight.ts';
import { standalonePage } from '../../../shared/diff/show/standalone.ts';
import widgets from '../../fixtures/widgets.json' with { type: 'json' };
import { launchChromium } from '../../support/browser/chromium.ts';
import { addWatch, article, checkNow, openChange } from '../../support/browser/watch-screens.ts';
import { compare } from '../../support/compare.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('harbour.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));

const parts = [
  ...widgets.map(({ closed }, index) => closed.replace('Within 30', `Case ${index} within 30`)),
  '<x-fee><template shadowrootmode="open"><p>A shadow tree, 30 days</p></template></x-fee>',
  '<iframe srcdoc="<p>An inline frame, 30 days</p>"></iframe>',
  '<h2>Folded</h2><div class="fold"><p>A linked sheet folds this, 30 days</p></div>',
  '<iframe title="Rota" src="/rota/30 days.pdf"></iframe>',
].filter((part) => part.includes('30 days'));
// As on most sites, the rules that close the panels are in a linked sheet, which the comparison does not read.
const STYLE = /<style>(.*?)<\/style>/g;
site.routes['/site.css'] =
  `${Array.from(parts.join('').matchAll(STYLE), ([, css]) => css).join('')}.fold{max-height:0;overflow:hidden}`;
const before = article(
  'Help',
  `<link rel="stylesheet" href="${site.url('/site.css', 'harbour.test')}">${parts.join('').replace(STYLE, '')}`,
);
const after = before.replaceAll('30 days', '14 days');
const url = site.url('/help', 'harbour.test');

/** How many highlights a reader sees. One inside a box of no height has a size, but is never the topmost element. */
const countSeen = (marks: Element[]) =>
  marks.filter((mark) => {
    mark.scrollIntoView({ block: 'center', behavior: 'instant' });
    const { x, y, width, height } = mark.getBoundingClientRect();
    const isOnTop = mark.contains(mark.ownerDocument.elementFromPoint(x + width / 2, y + height / 2));
    return isOnTop && mark.checkVisibility({ opacityProperty: true });
  }).length;
const MARKS = 'ins, [data-sitewake-mark]';

test('the viewer opens every panel that holds a change', async () => {
  site.routes['/help'] = before;
  const app = await addWatch(browser, url);
  site.routes['/help'] = after;
  await checkNow(app);
  const viewer = await openChange(browser, app);
  // Webflow's dropdown is a <nav>.
  await viewer.getByRole('button', { name: /in menus/ }).click();
  await expect.poll(() => viewer.frameLocator('iframe').locator(MARKS).evaluateAll(countSeen)).toBe(parts.length);
});

test.each([
  ['written page', async () => standalonePage(compare(before, after))],
  [
    'mail',
    async () =>
      (
        await mailContentOf({
          kind: 'changed',
          name: 'Help',
          url,
          summary: 'x',
          changes: [],
          at: 0,
          page: { html: highlightPage(compare(before, after)), url },
        })
      ).html,
  ],
])('the %s opens them too', async (_name, markup) => {
  site.routes['/shown'] = await markup();
  const page = await browser.open(site.url('/shown', 'harbour.test'));
  await page.waitForLoadState('load');
  expect(await page.locator(MARKS).evaluateAll(countSeen)).toBe(parts.length);
});
