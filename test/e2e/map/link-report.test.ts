import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { crawl, downloadOf } from '../../support/browser/stalker-screen.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const BERTHS = 120;
const redirect = (location: string) => (_request, response) => response.writeHead(301, { location }).end();
const other = await startSite({ '/': 'Open sea', '/club': (_request, response) => response.writeHead(403).end() });
const sea = (path: string) => other.url(path, 'sea.test');
const berths = Array.from({ length: BERTHS }, (_, n) => `<a href=/berth/${n}>Berth ${n}</a>`);
const pages = {
  '/': `<title>Harbour</title><a href=/wreck>The wreck</a><img src=/chart.png alt="Chart of the bay"><a href=/ping>Ferry times</a><a href=/away>Weather</a>
    <a href=/rules#night>Night mooring</a><a href=/old>Fees</a><a href=${sea('/gone')}>Lighthouse</a><a href=${sea('/club')}>Yacht club</a><a href=/berths>Berths</a>`,
  '/rules': '<title>Rules</title><h2 id=day>By day</h2>',
  '/fees': '<title>Fees</title>',
  '/berths': `<title>Berths</title>${berths.join('')}`,
};
const redirects = { '/ping': '/pong', '/pong': '/ping', '/old': '/fees', '/away': sea('/') };
/** The connection is cut for good once this many berths have been served. */
let berthsLeft = 20;
const site = await startSite({
  '*'(request, response) {
    const { url } = request;
    if (berthsLeft === 0) return request.socket.destroy();
    if (redirects[url]) return redirect(redirects[url])(request, response);
    const isBerth = url.startsWith('/berth/');
    if (isBerth) berthsLeft--;
    const html = isBerth ? `<title>${url}</title>` : pages[url];
    response.writeHead(html ? 200 : 404, { 'content-type': 'text/html' }).end(html);
  },
});
const browser = await launchChromium();
await browser.allow('harbour.test');
const page = await browser.openApp('stalker');
afterAll(() => Promise.all([browser.close(), site.stop(), other.stop()]));

const report = page.getByRole('dialog', { name: 'Link report' });
const press = (name: string | RegExp) => report.getByRole('button', { name }).click();
const column = (place: number) => report.locator(`td:nth-child(${place})`).allInnerTexts();
const summary = (text: string) => report.getByText(new RegExp(`^\\d+ pages.*${text}`)).waitFor();

test('a crawl whose connection is cut, and its report', async () => {
  await step('only the dead links are broken, and the rest is unchecked', async () => {
    await crawl(page, site.url('/', 'harbour.test'));
    await page.getByRole('button', { name: /broken link/ }).click();
    await summary('2 broken links');
    await report.getByText('the check is not complete').waitFor();
    await press(/^Broken/);
    expect(await column(2)).toEqual(['/chart.png', '/wreck']);
    expect(await column(5)).toEqual(['Chart of the bay', 'The wreck']);
    await press(/^Broken/);
  });

  await step('Check again asks only for what failed, and tells a loop from a redirect to another site', async () => {
    berthsLeft = -1;
    site.requests.length = 0;
    await press('Check again');
    await summary('3 broken links');
    const asked = site.requests.map(({ url }) => url);
    expect(asked.filter((url) => ['/', '/berths', '/fees', '/berth/0'].includes(url))).toEqual([]);
    await expect
      .poll(() => report.getByRole('status').allInnerTexts())
      .toEqual([expect.stringMatching(`^${BERTHS + 4} pages`)]);
    expect(await column(2)).toEqual(['/chart.png', '/ping', '/wreck', '/rules#night', '/old', '/away']);
    expect(await column(1)).toEqual(['Broken', 'Broken', 'Broken', 'Missing anchor', 'Redirect', 'Unchecked']);
  });

  await step('outside links are checked once all sites are allowed', async () => {
    await browser.allow('*');
    await page.bringToFront();
    await press('Check 2 outside links');
    await summary('4 broken links.*1 blocked');
    expect(await accessibilityViolations(page)).toEqual([]);
  });

  await step('it sorts, and its files hold the same rows', async () => {
    await press('Link text');
    const texts = await column(5);
    expect(texts).toEqual(texts.toSorted());
    const [csv, json, html] = [
      await downloadOf(page, () => press('Save as CSV')),
      await downloadOf(page, () => press('Save as JSON')),
      await downloadOf(page, () => press('Save as HTML')),
    ];
    expect([csv.name, csv.text.trim().split('\r\n').length]).toEqual(['harbour.test-links.csv', texts.length + 1]);
    expect(
      JSON.parse(json.text)
        .faults.map(({ sources }) => sources[0].text)
        .sort(),
    ).toEqual(texts);
    other.routes['/report'] = html.text;
    const saved = await browser.open(other.url('/report'));
    await saved.getByRole('button', { name: 'Link text' }).click();
    expect(await saved.locator('td:last-child').allInnerTexts()).toEqual(texts);
    await saved.close();
  });

  await step('an address leads to its circle', async () => {
    await press('/wreck');
    await page.locator('.map-caption').getByText('answered 404').waitFor();
  });
});
