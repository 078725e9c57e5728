import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchFirefox, press, textOf } from '../../support/browser/firefox.ts';
import { article, askStore, makeAllDue, serveLockedAndDrawn } from '../../support/browser/watch-screens.ts';
import { orchardRules, typeset } from '../../support/samples/pdf.ts';

import { startSite } from '../../support/servers/site.ts';

const site = await startSite();
const firefox = await launchFirefox();
afterAll(() => Promise.all([firefox.close(), site.stop()]));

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
  const link = app.locator('::-p-xpath(//a[normalize-space()="Drawn"])');
  const route = await link.map(({ hash }) => hash.replace('changes', 'watches')).wait();
  await app.evaluate(`location.hash = '${route}'`);
  await textOf(app).toMatch(/Show all watches.*read in a tab/s);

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

test('a version shows in its style sheets after the site has dropped them', async () => {
  const page = (text: string) => article('Styled', `<link rel=stylesheet href=/a1.css><p>Open until ${text}</p>`);
  Object.assign(site.routes, {
    '/styled': page('six'),
    '/a1.css': '@import "b1.css";',
    '/b1.css': 'h1 { color: teal }',
  });
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(site.url('/styled', 'harbour.test'));
  await app.keyboard.press('Enter');
  await textOf(app).toMatch(/Show all watches.*Styled/s);
  await expect.poll(() => askStore(app, 'styleSheets', 'count()')).toBe(2);
  Object.assign(site.routes, { '/styled': page('nine'), '/a1.css': undefined, '/b1.css': undefined });
  await press(app, 'Check now');
  await textOf(app).toContain('Changed');
  await app.evaluate(`location.hash = location.hash.replace('watches', 'changes')`);
  const color = `[document.querySelector('iframe')?.contentDocument.querySelector('h1')].map((h1) => h1 && getComputedStyle(h1).color)`;
  await expect.poll(() => app.evaluate(color)).toEqual(['rgb(0, 128, 128)']);
});

test('a long page arrives whole and without its handlers, and stays at its change', async () => {
  const berths = Array.from(
    { length: 2000 },
    (_, number) => `<li onclick="x()">Berth ${number} is <i>free for now</i>`,
  );
  const page = (state: string) => article('Long', `<ul>${berths.join('').replace('1500 is', `1500 ${state}`)}</ul>`);
  site.routes['/berths'] = page('is');
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(site.url('/berths', 'harbour.test'));
  await app.keyboard.press('Enter');
  await textOf(app).toMatch(/Show all watches.*Long/s);
  site.routes['/berths'] = page('was');
  await press(app, 'Check now');
  await textOf(app).toContain('Changed');
  await app.evaluate(`location.hash = location.hash.replace('watches', 'changes')`);
  await app.waitForSelector('.highlighted-page:not([aria-busy])');
  const shown = `[document.querySelector('iframe').contentDocument].flatMap((page) => {
    const { top } = page.querySelector('ins').getBoundingClientRect();
    return [page.querySelectorAll('li:not([onclick])').length, top > 0 && top < innerHeight];
  })`;
  await expect.poll(() => app.evaluate(shown)).toEqual([2000, true]);
});

test('a redirect to another site is followed and allowed with the buttons of its failure', async () => {
  site.routes['/short'] = (_, response) => response.writeHead(302, { location: site.url('/long') }).end();
  site.routes['/long'] = article('Marina', '<p>Open all year</p>');
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(site.url('/short', 'harbour.test'));
  await app.keyboard.press('Enter');
  for (const label of ['Follow the redirect', 'Find out where', 'Allow 127.0.0.1']) await press(app, label);
  await textOf(app).toMatch(/Marina.*Watching/s);
});

test('a page that is read in a tab gets its password and no cached copy, and no other origin gets the password', async () => {
  const other = await startSite();
  onTestFinished(other.stop);
  const draw = serveLockedAndDrawn(site, '/locked', other.url('/logo', 'harbour.test'));
  draw('The key is in the shed');
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(site.url('/locked', 'skipper:s3cret@harbour.test'));
  await app.keyboard.press('Enter');
  await textOf(app).toMatch(/Show all watches.*Locked.*read in a tab/s);
  draw('The key is in the boat');
  await press(app, 'Check now');
  await textOf(app).toContain('Changed');
  const seen = new Set(other.requests.map(({ url, headers }) => `${url} ${headers.authorization}`));
  expect(seen).toEqual(new Set(['/logo undefined', '/logo?redirected undefined']));

  site.routes['/locked'] = (_, response) => response.writeHead(401, { 'www-authenticate': 'Basic realm="new"' }).end();
  await press(app, 'Check now');
  await textOf(app).toContain('refuses the password (HTTP 401)');
});

test('checks go on after the add-on was disabled and enabled', async () => {
  site.routes['/tides'] = article('Tides', '<p>High water at noon</p>');
  const before = await firefox.openApp('watches');
  await before.locator('[aria-label="Address to watch"]').fill(site.url('/tides', 'harbour.test'));
  await before.keyboard.press('Enter');
  await textOf(before).toMatch(/Show all watches.*Tides.*Watching/s);
  // Without the alarm, nothing checks the due watch before the add-on is disabled.
  await before.evaluate('browser.alarms.clearAll()');
  await makeAllDue(before);
  site.routes['/tides'] = article('Tides', '<p>High water at dusk</p>');
  await firefox.inChrome(`
    const addon = await AddonManager.getAddonByID(extension.id);
    await addon.disable();
    await addon.enable();`);
  await textOf(await firefox.openApp('changes')).toContain('dusk');
});

test('a PDF is read by the background', async () => {
  const serve = (fee: number) => {
    site.routes['/rules.pdf'] = (_, response) =>
      response.writeHead(200, { 'content-type': 'application/pdf' }).end(typeset(orchardRules(fee)));
  };
  serve(18);
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(site.url('/rules.pdf', 'harbour.test'));
  await press(app, 'Watch');
  await textOf(app).toMatch(/Show all watches.*Watching/s);
  serve(21);
  await press(app, 'Check now');
  await textOf(app).toContain('Changed');
});

test('in the viewers that are closed to extensions, JSON has its fields picked and a PDF says that it has no parts', async () => {
  function show(path: string, type: string, body: string | Uint8Array) {
    site.routes[path] = (_, response) => response.writeHead(200, { 'content-type': type }).end(body);
    return firefox.open(site.url(path, 'harbour.test'));
  }
  const popup = await firefox.openPopup(await show('/fees', 'application/pdf', typeset(orchardRules(18))));
  await press(popup, 'Choose parts');
  await textOf(popup).toContain('A PDF is watched as a whole');

  await press(await firefox.openPopup(await show('/river', 'application/json', '{"level": 3.25}')), 'Choose parts');
  await textOf(await firefox.tabAt(/\/fields$/)).toContain('3.25');
});

test('steps fill a form and scroll a list in a tab that is really hidden', async () => {
  site.routes['/list'] = article(
    'List',
    `<form id="finder"><input name="postcode"></form><div id="list" style="min-height: 3000px"></div><hr id="end">
    <script>
      finder.onsubmit = (event) => { event.preventDefault(); list.append('Near ' + finder.postcode.value + '. ') };
      new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && list.append('Hidden: ' + document.hidden)).observe(end);
    </script>`,
  );
  const url = site.url('/list', 'harbour.test');
  const app = await firefox.openApp('watches');
  await app.locator('[aria-label="Address to watch"]').fill(url);
  await app.keyboard.press('Enter');
  await textOf(app).toMatch(/Show all watches.*List/s);
  const steps = [
    { action: 'fill', selector: 'input', text: 'AB1' },
    { action: 'press', text: 'Enter' },
    { action: 'scroll' },
  ];
  const call = { service: 'steps', method: 'tryOut', params: { id: 'new', page: { url }, steps } };
  const trial = await app.evaluate(`browser.runtime.sendMessage(${JSON.stringify(call)}).then(JSON.stringify)`);
  expect(trial).toContain('Near AB1. Hidden: true');
});
