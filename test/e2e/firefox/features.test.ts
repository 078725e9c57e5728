import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchFirefox, press, textOf } from '../../support/browser/firefox.ts';
import { article } from '../../support/browser/watch-screens.ts';
import { installHost } from '../../support/host.ts';
import { startSite } from '../../support/servers/site.ts';

const CSS = 'p { color: rgb(1, 2, 3) }';
const site = await startSite({ '/site.css': CSS });
const firefox = await launchFirefox({ home: await installHost() });
afterAll(() => Promise.all([firefox.close(), site.stop()]));

const STYLE = '<link rel="stylesheet" href="/site.css">';

/** Serves `page()` only to a browser that has come in by the address that this gives. */
function behindLogin(site, path: string, page: () => string, host?: string) {
  site.routes[`/enter${path}`] = (_, response) =>
    response.writeHead(302, { 'set-cookie': 'member=yes; Path=/; HttpOnly; SameSite=Strict', location: path }).end();
  site.routes[path] = ({ headers }, response) =>
    response.writeHead(headers.cookie === 'member=yes' ? 200 : 403, { 'content-type': 'text/html' }).end(page());
  return site.url(`/enter${path}`, host);
}

async function popupOver(url: string, verb: string) {
  const popup = await firefox.openPopup(await firefox.open(url));
  await press(popup, verb);
  return popup;
}

const inFrame = (expression: string) =>
  `(({ contentDocument: page }) => ${expression})(document.querySelector('iframe'))`;

test('a page behind a login is watched, and opens in its own styles with the changed words highlighted', async () => {
  let time = 'seven';
  const page = () =>
    article(
      'Ferry',
      `${STYLE}<p style="background: url(wave.png)">The ferry leaves at ${time} from the north pier.</p>`,
    );
  const popup = await popupOver(behindLogin(site, '/ferry', page, 'harbour.test'), 'Watch');
  await press(popup, 'Watch this page');
  await textOf(popup).toContain('Checked just now');
  time = 'half past eight';
  await press(popup, 'Check now');
  const unread = popup.locator('[aria-label="Unread changes"] a[href*="changes/"]');

  // The driver is not told of a tab that a link opens.
  const viewer = await firefox.openApp(await unread.map((link) => link.hash.slice(2)).wait());
  const marks = inFrame(`[...page.querySelectorAll('del, ins')].map((mark) => mark.textContent.trim())`);
  await expect.poll(() => viewer.evaluate(marks)).toEqual(['seven', 'half past eight']);
  await expect
    .poll(() => viewer.evaluate(inFrame(`getComputedStyle(page.querySelector('p')).color`)))
    .toBe('rgb(1, 2, 3)');
  expect(await viewer.evaluate(inFrame(`getComputedStyle(page.querySelector('p')).backgroundImage`))).toContain(
    site.url('/wave.png', 'harbour.test'),
  );
  await expect.poll(() => viewer.evaluate('document.activeElement.localName')).toBe('iframe');
  await viewer.keyboard.press('i');
  await textOf(viewer).toContain('Ignore this block');
});

test('a click on one headline plucks them all onto the Daily page', async () => {
  const headlines = ['Storm closes the pier', 'New crane arrives', 'Regatta dates are set'];
  const items = headlines.map((text, index) => `<li class="story"><a href="/story/${index}">${text}</a></li>`);
  site.routes['/news'] = article('Harbour news', `<ul>${items.join('')}</ul>`);
  await press(await popupOver(site.url('/news', 'harbour.test'), 'Pluck'), 'Pluck from this page');

  const builder = await firefox.tabAt(/#\/daily\/new/);
  const middle = inFrame(
    `[page.querySelector('.story a'), document.querySelector('iframe')].map((element) => element.getBoundingClientRect()).reduce((link, frame) => [frame.x + link.x + 20, frame.y + link.y + 8])`,
  );
  await builder.waitForSelector('.builder-pane[data-ready]');
  await builder.mouse.click(...(await builder.evaluate(middle)));
  await textOf(builder).toContain(headlines[2]);
  await press(builder, 'Add to Daily');
  await expect.poll(() => builder.evaluate('location.hash')).toBe('#/daily');
  await textOf(builder).toMatch(new RegExp(headlines.join('.*'), 's'));
});

test('a stashed page is exported as a page of links', async () => {
  site.routes['/tides'] = article('Tides &amp; times', '');
  const popup = await popupOver(site.url('/tides', 'harbour.test'), 'Stash');
  await popup.locator('form input').fill('Sailing');
  await press(popup, 'Stash this page');
  await textOf(popup).toContain('This page is in Sailing');
  const app = await firefox.openApp('stashes');
  for (const name of ['Export', 'Save as HTML']) await press(app, name);
  await expect
    .poll(() => readFileSync(join(firefox.downloads, 'Sailing.html'), 'utf8'))
    .toMatch(/harbour\.test:\d+\/tides.*Tides &amp; times/);
});

test('a page is saved as it is seen', async () => {
  site.routes['/drawn'] = `<title>Drawn</title><input type=hidden value=SECRET><p></p><canvas></canvas><style></style>
    <script>document.querySelector('p').append('By a ', 'script'); document.styleSheets[0].insertRule('p { top: 7px }');
    const sheet = new CSSStyleSheet(); sheet.insertRule('p { left: 9px }'); document.adoptedStyleSheets = [sheet]</script>`;
  const popup = await popupOver(site.url('/drawn'), 'Mirror');
  await popup.locator('::-p-text(This page as I see it)').click();
  await press(popup, 'Start');
  await textOf(popup).toContain('1 file downloaded');
  const folder = join(firefox.home, 'Sitewake/127.0.0.1-drawn');
  const saved = readdirSync(folder).flatMap((name) =>
    name.endsWith('.html') ? readFileSync(join(folder, name), 'utf8') : [],
  );
  expect(saved.join()).toMatch(/By a script[\s\S]*top: 7px[\s\S]*left: 9px/);
  expect(saved.join()).not.toMatch(/SECRET|<script/);
});

test('a thread behind a login is mirrored through the host, and the copy is read with the server stopped', async () => {
  const forum = await startSite({ '/site.css': CSS });
  onTestFinished(forum.stop);
  behindLogin(forum, '/thread/2', () => article('Page two', `${STYLE}<p>The last word</p>`));
  const first = () => article('Page one', '<a rel="next" href="/thread/2">Next</a> <a href="/thread/other">Other</a>');
  const popup = await popupOver(behindLogin(forum, '/thread/1', first), 'Mirror');
  await popup.locator('::-p-text(its next pages)').click();
  await popup.locator('::-p-text(Use my login)').click();
  await press(popup, 'Start');
  await textOf(popup).toMatch(/Done\n[\s\S]*3 files downloaded/);
  await forum.stop();

  await press(popup, 'Open');
  const copy = await firefox.tabAt(new RegExp(`^(file:|http://127.0.0.1:(?!${forum.port}|${site.port}))`));
  await textOf(copy).toContain('Page one');
  await copy.locator('[rel=next]').click();
  await textOf(copy).toContain('The last word');
  await expect.poll(() => copy.evaluate(`getComputedStyle(document.querySelector('p')).color`)).toBe('rgb(1, 2, 3)');
});

test('a backup is restored, and saved again with what Firefox holds', async () => {
  // A browser of its own, since the other tests expect no stash and no unread change.
  const firefox = await launchFirefox();
  onTestFinished(firefox.close);
  const backup = readFileSync(join(import.meta.dirname, '../../fixtures/formats/backup-1.jsonl'), 'utf8');
  const settings = await firefox.openApp('settings');
  // The driver cannot answer Firefox's file dialog.
  await settings.evaluate(`HTMLInputElement.prototype.click = function () {
    const chosen = new DataTransfer();
    chosen.items.add(new File([${JSON.stringify(backup)}], 'b.jsonl'));
    this.files = chosen.files;
    this.dispatchEvent(new Event('change'));
  }`);
  await press(settings, 'Restore from a file…');
  await textOf(settings).toContain('Restored 1 watch, 1 Daily page target, 1 stash');
  await press(settings, 'Save a backup');
  const saved = () => readdirSync(firefox.downloads).find((name) => name.endsWith('.jsonl'));
  const snapshot = backup.split('\n').find((line) => line.startsWith('["snapshots"'));
  await expect.poll(() => readFileSync(join(firefox.downloads, saved()), 'utf8')).toContain(snapshot);
});
