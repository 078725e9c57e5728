import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { installHost } from '../../support/host.ts';
import { COUNTER_APP } from '../../support/samples/counter-app.ts';
import { startSite } from '../../support/servers/site.ts';

const browser = await launchChromium({ home: await installHost() });
afterEach(browser.closeTabs);
afterAll(browser.close);

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="12" height="12"/>';

async function serve(routes: Parameters<typeof startSite>[0]) {
  const site = await startSite(routes);
  onTestFinished(site.stop);
  return site;
}

async function mirrorPanel(url: string, { clickToolbar, open } = browser) {
  const popup = await clickToolbar(await open(url));
  await popup.getByRole('tab', { name: 'Mirror' }).click();
  return popup;
}

async function startAndWait(popup) {
  await popup.getByRole('button', { name: 'Start' }).click();
  await popup.getByText('Done', { exact: true }).waitFor();
}

async function openCopy(popup) {
  const opened = browser.context.waitForEvent('page', (page) => page.waitForURL(/^file:/).then(() => true));
  await popup
    .getByRole('button', { name: 'Open', exact: true })
    .click()
    .catch(() => undefined);
  return opened;
}

function allText(folder: string) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n');
}

test('without the host, Mirror shows the command that installs it, and works once that has run', async () => {
  const site = await serve({ '/': '<title>Harbour</title>' });
  const browser = await launchChromium();
  onTestFinished(browser.close);
  const popup = await mirrorPanel(site.url(), browser);
  await popup.getByText('node dist/host/sitewake.js install', { exact: true }).waitFor();
  expect(await accessibilityViolations(popup)).toEqual([]);
  await installHost(browser.home);
  await popup.getByRole('button', { name: 'Check again' }).click();
  await popup.getByLabel('This section').waitFor();
});

test('a click on the toolbar mirrors a section through the host, and the copy works with the server stopped', async () => {
  const page = (title: string, body: string) =>
    `<!doctype html><title>${title}</title><link rel=stylesheet href=/style.css><h1>${title}</h1>${body}`;
  const site = await serve({
    '/guide/': page('Guide', '<a href="/guide/tides">Tides</a> <a href="/shop">Shop</a>'),
    '/guide/tides': page('Tides', '<img src="/media/wave.svg" alt=""><a href="deep">Deeper</a>'),
    '/style.css': 'h1 { color: rgb(1, 2, 3) }',
    '/media/wave.svg': PICTURE,
  });
  const popup = await mirrorPanel(site.url('/guide/'));
  await popup.getByLabel('Levels').selectOption('2');
  await popup.getByText(`Pages within 1 click of this one under 127.0.0.1:${site.port}/guide/`).waitFor();
  expect(await accessibilityViolations(popup)).toEqual([]);
  await startAndWait(popup);
  await popup.getByText('4 files downloaded').waitFor();
  await site.stop();

  const copy = await openCopy(popup);
  await copy.getByRole('link', { name: 'Tides' }).click();
  await copy.waitForURL(/tides/);
  expect(copy.url()).toContain(`file://${browser.home}/Sitewake/127.0.0.1-guide/`);
  expect(
    await copy.evaluate('[getComputedStyle(document.querySelector("h1")).color, document.images[0].naturalWidth]'),
  ).toEqual(['rgb(1, 2, 3)', 12]);
  expect(await copy.getByRole('link', { name: 'Deeper' }).getAttribute('href')).toBe(site.url('/guide/deep'));
});

test('a mirror of the whole site is named after the site, and not after the open page', async () => {
  const site = await serve({ '/news/gale': '<title>Gale warning</title><p>Stay in port' });
  const popup = await mirrorPanel(site.url('/news/gale'));
  await popup.getByLabel('Whole site').check();
  await startAndWait(popup);
  const { jobs } = JSON.parse((await sitewake(['jobs', '--json', '127.0.0.1'], { home: browser.home })).stdout);
  expect(jobs).toMatchObject([{ name: '127.0.0.1', job: { scope: 'site' } }]);
});

test('a mirror pauses at 5,000 pages, and after a yes it finishes and does not ask again', async () => {
  const links = Array.from({ length: 5100 }, (_, index) => `<a href=${index}>.</a>`).join('');
  const site = await serve({ '/vast/': `<title>Vast</title>${links}`, '/robots.txt': '', '*': '<p>One of many' });
  const popup = await mirrorPanel(site.url('/vast/'));
  await popup.getByRole('button', { name: 'Start' }).click();
  await popup.getByText(/grown by 5,0\d\d pages/).waitFor({ timeout: 90_000 });
  expect(await accessibilityViolations(popup)).toEqual([]);
  expect(site.requests.length).toBeLessThan(5100);
  await popup.getByRole('button', { name: 'Yes' }).click();
  await popup.getByText('5,101 files downloaded').waitFor();
  const { jobs } = JSON.parse((await sitewake(['jobs', '--json', 'Vast'], { home: browser.home })).stdout);
  expect(jobs).toMatchObject([{ job: { askWhenLarge: false } }]);
});

test('"as I see it" keeps what scripts drew and the user typed, without scripts, passwords or hidden values', async () => {
  const site = await serve({
    '/app': `<!doctype html><title>App</title><meta name=csrf content=SECRET-META><style></style>
      <body onload="document.title += ' SCRIPTED'" data-csrf-token=SECRET-DATA><main></main><tide-card>slotted</tide-card>
      <form><input type=hidden name=t value=SECRET-HIDDEN><input hidden value=SECRET-UNSEEN><input id=note>
      <input id=one type=password value=SECRET-GIVEN><input id=two autocomplete=current-password></form>
      <a href="javascript:alert('SCRIPTED')">Go</a><script>
      document.querySelector('main').innerHTML = '<p>Drawn ' + 'later</p><img src=/wave.svg>';
      document.styleSheets[0].insertRule('main { color: rgb(4, 5, 6) }');
      document.querySelector('tide-card').attachShadow({ mode: 'open' }).innerHTML =
        '<style>b { color: rgb(7, 8, 9) }</style><b onclick="SCRIPTED">In shadow</b><slot></slot>';
      note.value = 'Typed by me'; two.value = 'SECRET-SHOWN';</script>`,
    '/wave.svg': PICTURE,
  });
  const popup = await mirrorPanel(site.url('/app'));
  await popup.getByLabel('This page as I see it').check();
  await startAndWait(popup);
  await site.stop();

  const copy = await openCopy(popup);
  const colorOf = (text: string) => copy.getByText(text).evaluate((element) => getComputedStyle(element).color);
  expect([await colorOf('Drawn later'), await colorOf('In shadow')]).toEqual(['rgb(4, 5, 6)', 'rgb(7, 8, 9)']);
  expect(await copy.locator('#note').inputValue()).toBe('Typed by me');
  await expect.poll(() => copy.evaluate('document.images[0].naturalWidth')).toBe(12);
  expect(allText(join(browser.home, 'Sitewake/127.0.0.1-app'))).not.toMatch(
    /SECRET|<script|onload|onclick|javascript:/,
  );
});

test('"Use my login" sends the cookies of the moment with each run, and stores none', async () => {
  let session = 'first-session';
  const members = (body: string) => (request, response) =>
    request.headers.cookie?.includes(session)
      ? response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>Club</title>${body} ${session.length}`)
      : response.writeHead(403).end();
  const site = await serve({
    '/club/': members('<a href="minutes">Minutes</a> <a href="logout">Log out</a>'),
    '/club/minutes': members('<p>For members only'),
  });
  const signIn = () =>
    browser.context.addCookies([
      { name: 'id', value: session, domain: '127.0.0.1', path: '/club', httpOnly: true, sameSite: 'Strict' },
    ]);
  await signIn();
  await browser.context.addCookies([{ name: 'other', value: 'elsewhere', url: 'http://other.test/' }]);
  await browser.allow('127.0.0.1');
  const popup = await mirrorPanel(site.url('/club/'));
  await popup.getByLabel('Use my login').check();
  await startAndWait(popup);
  const saved = () => allText(join(browser.home, 'Sitewake/127.0.0.1-club'));
  expect(saved()).toContain('For members only 13');

  session = 'the-second-session';
  await signIn();
  await popup.getByRole('button', { name: 'Update' }).click();
  await expect.poll(saved).toContain('For members only 18');
  await popup.getByText('Done', { exact: true }).waitFor();
  expect(site.requests.map(({ url, headers }) => `${url} ${headers.cookie}`).join()).not.toMatch(/logout|elsewhere/);
  expect(saved() + allText(join(browser.home, '.local/share/sitewake'))).not.toContain('-session');
});

test('a login cookie that the site replaces during a mirror goes back to the browser, and no other does', async () => {
  let turn = 0;
  const rotating = (body: string) => (request, response) => {
    if (!request.headers.cookie?.includes(`key=rotated-${turn}`)) return response.writeHead(403).end();
    const cookies = [
      `key=rotated-${++turn}; Path=/lodge; HttpOnly; SameSite=Strict`,
      'tracker=1',
      'far=taken; Domain=far.test; Path=/',
    ];
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': cookies }).end(`<title>Lodge</title>${body}`);
  };
  const site = await serve({ '/lodge/': rotating('<a href="rota">Rota</a>'), '/lodge/rota': rotating('<p>Ann cooks') });
  const key = { name: 'key', domain: '127.0.0.1', path: '/lodge', httpOnly: true, sameSite: 'Strict' } as const;
  await browser.allow('127.0.0.1');
  await browser.context.addCookies([
    { ...key, value: 'rotated-0' },
    { name: 'far', value: 'own', url: 'http://far.test/' },
  ]);
  const popup = await mirrorPanel(site.url('/lodge/'));
  await browser.context.clearCookies({ name: 'tracker' });
  await popup.getByLabel('Use my login').check();
  await startAndWait(popup);

  const named = async (name: string) => (await browser.context.cookies()).filter((cookie) => cookie.name === name);
  await expect.poll(() => named('key')).toMatchObject([{ ...key, value: 'rotated-3' }]);
  expect([await named('tracker'), await named('far')]).toMatchObject([[], [{ value: 'own' }]]);
  expect(await (await browser.open(site.url('/lodge/rota'))).textContent('p')).toBe('Ann cooks');
  for (const folder of ['Sitewake/127.0.0.1-lodge', '.local/share/sitewake'])
    expect(allText(join(browser.home, folder))).not.toContain('rotated-');
});

test('a drawn site is mirrored from the toolbar, and runs under Open in Jobs with the server stopped', async () => {
  const site = await serve(COUNTER_APP);
  const popup = await mirrorPanel(site.url());
  await startAndWait(popup);
  await site.stop();

  const jobs = await browser.openApp('jobs');
  await jobs.getByRole('listitem').filter({ hasText: site.url() }).getByRole('link').first().click();
  await jobs.getByText('With Open, the site works as it did live.').waitFor();
  const [copy] = await Promise.all([
    browser.context.waitForEvent('page'),
    jobs.getByRole('button', { name: 'Open', exact: true }).click(),
  ]);
  await copy.getByText('Boats in the harbour: 12').waitFor();
  await copy.getByRole('button', { name: 'Add a boat' }).click();
  expect(await copy.getByRole('heading').innerText()).toBe('Boats in the harbour: 13');
});
