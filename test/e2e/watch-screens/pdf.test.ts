import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import { addWatch, checkNow, highlights, openChange, statusIn } from '../../support/browser/watch-screens.ts';
import { orchardRules, typeset } from '../../support/samples/pdf.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('orchard.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));

test('a reflowed PDF is no change, and an edited one opens with its words highlighted and its page linked', async () => {
  function serve(fee: number, layout = {}) {
    site.routes['/rules.pdf'] = (_, response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(typeset(orchardRules(fee), layout));
  }
  serve(18);
  const url = site.url('/rules.pdf', 'orchard.test');
  const app = await addWatch(browser, url);
  await statusIn(app).toBe('Watching');
  await app.getByRole('link', { name: orchardRules(18)[0], exact: true }).waitFor();
  serve(18, { width: 44, created: '20270202' });
  await checkNow(app);
  await statusIn(app).toBe('Watching');
  serve(21);
  await checkNow(app);
  await statusIn(app).toBe('Changed');

  const viewer = await openChange(browser, app);
  await highlights(viewer).toEqual(['21']);
  const link = viewer.frameLocator('iframe').locator('p:has(ins)').getByRole('link', { name: 'p. 2–3' });
  expect(await link.getAttribute('href')).toBe(`${url}#page=2`);
});
