import { afterAll, expect, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  checkNow,
  editWatch,
  highlights,
  openChange,
  save,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { scanOf } from '../../support/samples/pdf.ts';
import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const browser = await launchChromium();
await browser.allow('shop.test');
afterAll(() => Promise.all([browser.close(), site.stop()]));

function serve(path: string, type: string, body: string | Buffer) {
  site.routes[path] = (_, response) => response.writeHead(200, { 'content-type': type }).end(body);
  return site.url(path, 'shop.test');
}

test('a JSON field is picked by clicking it, followed when its item moves, and picked again when it is gone', async () => {
  const stock = (at: number, ...items: object[]) => serve('/stock', 'application/json', JSON.stringify({ at, items }));
  const [tea, jam] = [
    { sku: 'T1', name: '<b>Tea</b>', price: 4 },
    { sku: 'J2', name: 'Jam', price: 12 },
  ];
  const live = await browser.open(stock(1, tea, jam));
  const popup = await browser.clickToolbar(live);
  const picking = async (click: Promise<void>) =>
    (await Promise.all([live.context().waitForEvent('page', (page) => page !== popup), click]))[0];
  const app = await picking(popup.getByRole('button', { name: 'Choose parts' }).click({ noWaitAfter: true }));
  await app.getByRole('button', { name: 'price: 12' }).click();
  await app.getByText('$.items[?@.sku == "J2"].price').waitFor();
  await app.getByRole('button', { name: 'Leave out' }).click();
  await app.getByRole('button', { name: 'name: "<b>Tea</b>"' }).click();
  await app.getByRole('button', { name: 'name: "Jam" Left out' }).waitFor();
  await save(app);

  stock(2, jam, { ...tea, price: 5 });
  await checkNow(app);
  await statusIn(app).toBe('Watching');
  stock(3, { ...jam, price: 9 }, tea);
  await checkNow(app);
  await statusIn(app).toBe('Changed');
  const viewer = await openChange(browser, app);
  await highlights(viewer).toEqual(['9']);

  stock(4, { sku: 'J2', cost: 9 });
  await checkNow(app);
  const again = await picking(app.getByRole('button', { name: 'Pick the region again' }).click());
  await again.getByRole('button', { name: 'Remove $.items[?' }).click();
  await again.getByRole('button', { name: 'cost: 9' }).click();
  await save(again);
  await expect.poll(() => again.getByText('no region').count()).toBe(0);
});

test('an XPath watches a meta tag, and a selector that cannot apply says why', async () => {
  const page = (price: number) =>
    serve('/tin', 'text/html', article('Tin', `<meta itemprop="price" content="${price}"><p>Tea`));
  const app = await addWatch(browser, page(4));
  await editWatch(app, 'Regions', { 'Watch only': '$.price' });
  await app.getByText('cannot apply to an HTML page').waitFor();
  await editWatch(app, 'Regions', { 'Watch only': '//meta[@itemprop="price"]' });
  await statusIn(app).toBe('Watching');
  page(5);
  await checkNow(app);
  const viewer = await openChange(browser, app);
  await highlights(viewer).toEqual(['5']);
});

test('a watch on a scan says so', async () => {
  const app = await addWatch(browser, serve('/scan.pdf', 'application/pdf', scanOf(1)));
  await app.getByText('A scan or PDF without text is compared byte for byte').waitFor();
});
