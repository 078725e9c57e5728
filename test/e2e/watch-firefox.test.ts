import { afterAll, expect, test } from 'vitest';
import { launchFirefox } from '../support/firefox.ts';
import { startSite } from '../support/site.ts';
import { article } from '../support/watching.ts';

const site = await startSite();
const firefox = await launchFirefox();
afterAll(() => Promise.all([firefox.close(), site.stop()]));

const textOf = (page) => expect.poll(() => page.evaluate('document.body.textContent'));

async function press(page, label: string) {
  const button = `[...document.querySelectorAll('button')].find((each) => (each.ariaLabel ?? each.textContent).startsWith('${label}'))`;
  await expect.poll(() => page.evaluate(`${button}?.disabled`)).toBe(false);
  await page
    .locator(`::-p-xpath(//button[starts-with(@aria-label, "${label}") or starts-with(., "${label}")])`)
    .click();
}

test('a page is watched from the popup, and its change opens highlighted', async () => {
  site.routes['/news'] = article('News', '<p>The ferry leaves at seven.</p>');
  const page = await firefox.open(site.url('/news', 'harbour.test'));
  const popup = await firefox.openPopup(page);
  await press(popup, 'Watch this page');
  await textOf(popup).toContain('Checked just now');
  site.routes['/news'] = article('News', '<p>The ferry leaves at eight.</p><script>fetch("/ran")</script>');
  await press(popup, 'Check now');
  await textOf(popup).toContain('1 unread change');
  const viewer = await firefox.openApp(await popup.evaluate(`document.querySelector('.change-link').hash.slice(2)`));
  const marks = `Array.from(frames[0]?.document.querySelectorAll('del, [data-sitewake-current]') ?? [], (mark) => mark.textContent.trim())`;
  await expect.poll(() => viewer.evaluate(marks)).toEqual(['seven', 'eight']);
  expect(site.requests.filter(({ url }) => url === '/ran')).toEqual([]);
});

test('a drawn page is picked, checked in a tab, and painted on the next visit', async () => {
  const draw = (state: string) => {
    site.routes['/drawn'] = article(
      'Drawn',
      `<p id="berth">Berth</p><script>berth.append(' nine is ${state}')</script>`,
    );
  };
  draw('free');
  const live = await firefox.open(site.url('/drawn', 'harbour.test'));
  await press(await firefox.openPopup(live), 'Choose parts');
  await live.bringToFront();
  await live.waitForSelector('sitewake-overlay >>> .bar');
  await live.click('#berth');
  await live.locator('sitewake-overlay >>> .primary').click();
  const app = await firefox.openApp('watches');
  await textOf(app).toMatch(/read in a tab/);

  draw('taken');
  await press(app, 'Check now');
  await textOf(app).toContain('Changed');
  await live.bringToFront();
  await live.reload();
  await expect
    .poll(() => live.evaluate(`Array.from(CSS.highlights.get('sitewake-new') ?? [], String)`))
    .toEqual(['taken']);
  await live.close();
});

test('a redirect to another site is followed and allowed with the buttons of its failure', async () => {
  site.routes['/short'] = (_, response) =>
    response.writeHead(302, { location: site.url('/long', 'marina.test') }).end();
  site.routes['/long'] = article('Marina', '<p>Open all year</p>');
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(site.url('/short', 'harbour.test'));
  await app.keyboard.press('Enter');
  for (const label of ['Follow the redirect', 'Find out where', 'Allow marina.test']) await press(app, label);
  await textOf(app).toMatch(/Marina.*Watching/);
});
