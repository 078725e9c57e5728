import { afterAll, beforeEach, expect, test } from 'vitest';
import { accessibilityViolations, type Chromium, launchChromium } from '../../support/browser/chromium.ts';
import {
  choose,
  exported,
  headlinesIn,
  importFile,
  openBuilder,
  tableIn,
} from '../../support/browser/pluck-screens.ts';
import { changeRows, killBackground, ringAlarm } from '../../support/browser/watch-screens.ts';
import { sitewake } from '../../support/command.ts';
import { framed } from '../../support/samples/list-pages.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const story = (title: string) =>
  `<div class="story ${title === 'Offer' ? 'paid' : ''} css-${title.length}x9k2"><h2><a href="/${title}">${title}</a></h2><time>${title.length} May</time></div>`;
const news = (...titles: string[]) =>
  framed(`<main>${titles.map(story).join('\n')}</main><script>document.title='ran'</script>`);

const site = await startSite();
afterAll(site.stop);
let browser: Chromium;
beforeEach(async () => {
  browser = await launchChromium();
  await browser.allow('127.0.0.1');
  return () => browser.close();
});

test('targets are built, refined and imported onto one Daily page, which gets a template', async () => {
  await step(
    "a target built by clicks alone finds tomorrow's items, and its export runs from the command",
    async () => {
      site.routes['/'] = news('Ferry', 'Regatta', 'Offer', 'Dredging');
      const popup = await browser.clickToolbar(await browser.open(site.url()));
      await popup.getByRole('tab', { name: 'Pluck' }).click();
      const opened = browser.context.waitForEvent('page');
      await popup.getByRole('button', { name: 'Pluck from this page' }).dispatchEvent('click');
      const app = await opened;
      await app.locator('[data-ready]').waitFor();
      const page = app.frameLocator('iframe');
      await page.getByText('Ferry').click();
      await tableIn(app).toEqual(['Ferry', 'Regatta', 'Offer', 'Dredging']);
      await page.getByText('7 May').click();
      await page.getByText('Offer').click();
      await tableIn(app).toEqual(['Ferry', 'Regatta', 'Dredging']);
      await expect
        .poll(() => page.locator('[data-sitewake-field=date]').allTextContents())
        .toEqual(['5 May', '7 May', '8 May']);
      expect(await app.getByLabel('Regex').inputValue()).not.toMatch(/Ferry|May|css/);
      expect(await accessibilityViolations(app)).toEqual([]);
      await app.getByRole('button', { name: 'Add to Daily' }).click();
      await headlinesIn(app, 'Harbour Post').toEqual(['Ferry', 'Regatta', 'Dredging']);
      await headlinesIn(app, 'Harbour Post', '.fresh').toEqual([]);

      site.routes['/'] = news('Lifeboat', 'Offer', 'Ferry', 'Pilots');
      await changeRows(app, 'plucks', '(row) => ({ ...row, dueAt: 1 })');
      await killBackground(app);
      await ringAlarm(app);
      await headlinesIn(app, 'Harbour Post').toEqual(['Lifeboat', 'Ferry', 'Pilots']);
      await app.reload();
      await headlinesIn(app, 'Harbour Post', '.fresh').toEqual(['Lifeboat', 'Pilots']);
      expect(await app.getByRole('link', { name: 'Pilots' }).getAttribute('href')).toBe(site.url('/Pilots'));
      expect(await accessibilityViolations(app)).toEqual([]);
      expect(await exported(app, 'Web page')).toMatch(/New<\/mark><a href="[^"]+">Lifeboat/);
      expect(await exported(app, 'CSV')).toContain(`harbour-post,${site.url('/Ferry')},Ferry,5 May,`);
      await app.getByRole('button', { name: 'Mark as read' }).click();
      await headlinesIn(app, 'Harbour Post', '.fresh').toEqual([]);

      const home = scratch({
        c: await exported(app, 'webpluck configuration'),
        t: await exported(app, 'webpluck template'),
      });
      const { stdout } = await sitewake(['pluck', '-c', 'c', '-t', 't'], { home });
      expect(stdout).toContain(`<li><a href="${site.url('/Pilots')}">Pilots</a><small>6 May</small></li>`);
      expect(stdout).not.toContain('Offer');
      await app.close();
    },
  );

  await step(
    'a stored target is refined by clicks and keywords, and an item like all others is left out by its words',
    async () => {
      site.routes['/'] = news('Lifeboat', 'Offer', 'Ferry', 'Pilots', 'Seals');
      const app = await browser.openApp('daily');
      await choose(app, 'More for Harbour Post', 'Pick again');
      await tableIn(app).toEqual(['Lifeboat', 'Ferry', 'Pilots', 'Seals']);
      await app.locator('[data-ready]').waitFor();
      await app.frameLocator('iframe').getByText('Ferry').click();
      await tableIn(app).toEqual(['Lifeboat', 'Pilots', 'Seals']);
      await app.getByRole('button', { name: 'Leave out Pilots' }).click();
      await tableIn(app).toEqual(['Lifeboat', 'Seals']);
      await app.getByRole('button', { name: 'Undo' }).click();
      await tableIn(app).toEqual(['Lifeboat', 'Pilots', 'Seals']);
      await app.getByRole('button', { name: 'Save' }).click();

      await choose(app, 'More for Harbour Post', 'Keywords and schedule');
      await app.getByLabel('Only items with').fill('life*, ferry, seals');
      await app.getByRole('button', { name: 'Save' }).click();
      await headlinesIn(app, 'Harbour Post').toEqual(['Lifeboat', 'Seals']);
      await app.close();
    },
  );

  await step(
    'imported targets that fail keep their items and say why, and can be moved, removed and brought back',
    async () => {
      const names = ['down', 'empty', 'runaway'];
      site.routes['*'] = '<b>aa</b> <b>&lt;img src=x&gt;</b>';
      const app = await browser.openApp('daily');
      const config = names.map(
        (name) => `name ${name}\r\nurl ${site.url(`/${name}`)}\r\nregex <b>((?:[^<]+)+)</b>\r\nfields title\r\n`,
      );
      await importFile(app, 'Import webpluck configuration', 'old.conf', config.join(''));
      for (const name of names) await headlinesIn(app, name).toEqual(['aa', '<img src=x>']);

      site.routes['/down'] = (_, response) => response.writeHead(500).end();
      Object.assign(site.routes, { '/empty': '<p>Moved', '/runaway': `<b>${'a'.repeat(60)}` });
      await app.getByRole('button', { name: 'Refresh' }).click();
      for (const [index, why] of ['HTTP 500', 'no longer matches', 'took too long'].entries()) {
        await app.getByRole('region', { name: names[index] }).getByText(why).waitFor();
        await headlinesIn(app, names[index]).toEqual(['aa', '<img src=x>']);
      }
      await app.getByText('3 pages could not be refreshed.').waitFor();

      const order = () => expect.poll(() => app.locator('.daily-column h2').allTextContents());
      const runaway = app.getByRole('region', { name: 'runaway' });
      await runaway.locator('.grip').dragTo(app.getByRole('region', { name: 'Harbour Post' }));
      await order().toEqual(['runaway', 'Harbour Post', 'down', 'empty']);
      await runaway.getByRole('link', { name: 'runaway' }).press('Alt+ArrowDown');
      await order().toEqual(['Harbour Post', 'runaway', 'down', 'empty']);
      await app.keyboard.press('Alt+ArrowDown');
      await order().toEqual(['Harbour Post', 'down', 'runaway', 'empty']);
      await choose(app, 'More for down', 'Remove');
      await order().toEqual(['Harbour Post', 'runaway', 'empty']);
      await app.locator('.toast', { hasText: 'Removed down' }).getByRole('button', { name: 'Undo' }).click();
      await headlinesIn(app, 'down').toEqual(['aa', '<img src=x>']);
      await app.close();
    },
  );

  await step('with a full quota a target keeps its items and says so, and goes on once there is room', async () => {
    site.routes['/down'] = '<b>later</b>';
    const app = await browser.openApp('daily');
    await app.getByRole('region', { name: 'down' }).waitFor();
    // The browser lets no quota be set for an extension with unlimited storage.
    await (await browser.worker()).evaluate(`{
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (row) {
      if (!JSON.stringify(row).includes('"later"')) return put.call(this, row);
      IDBObjectStore.prototype.put = put;
      throw new DOMException('', 'QuotaExceededError');
    };
  } 0`);
    await choose(app, 'More for down', 'Refresh now');
    await app.getByText('no room left').waitFor();
    await headlinesIn(app, 'down').toEqual(['aa', '<img src=x>']);
    await choose(app, 'More for down', 'Refresh now');
    await headlinesIn(app, 'down', '.fresh').toEqual(['later']);
    await app.close();
  });

  await step('a template is previewed as it is typed, and can be the Daily page', async () => {
    const app = await browser.openApp('daily');
    await importFile(app, 'Import webpluck template', 'mine.html', '<ol><pluck name=empty><li>title</pluck></ol>');
    const preview = () =>
      expect.poll(() =>
        app
          .frameLocator('iframe')
          .locator('li')
          .allTextContents()
          .catch(() => []),
      );
    await preview().toEqual(['aa', '<img src=x>']);
    await app.getByLabel('Template', { exact: true }).fill('<pluck name=emty>');
    await app.getByRole('alert').getByText('Did you mean "empty"?').waitFor();
    await app.getByLabel('Template', { exact: true }).fill('<pluck name=empty item=1><li>title!</pluck>');
    await preview().toEqual(['aa!']);
    expect(await accessibilityViolations(app)).toEqual([]);
    await app.getByLabel('Use as my Daily page').click();
    await app.getByRole('main').getByRole('link', { name: 'Daily' }).click();
    expect(await exported(app, 'My template, filled in')).toBe('<li>aa!');
    await preview().toEqual(['aa!']);
  });
});

test('a typed regex is coloured in the source, explained when wrong and stopped when it runs away', async () => {
  site.routes['/typed'] = `${news('Ferry', 'Seals')}${'a'.repeat(50)}`;
  const app = await openBuilder(browser, site.url('/typed'));
  const type = (regex: string) => app.getByLabel('Regex').fill(regex);
  await type('<h2>(?<title>.*?');
  await app.getByRole('alert').getByText('character 5: this ( is never closed').waitFor();
  await type('(a+)+!');
  await app.getByRole('alert').getByText('took too long').waitFor();
  await type('<time>(?<date>.*?)<');
  await expect
    .poll(() =>
      app
        .locator('.source mark[title=date]')
        .allTextContents()
        .then((texts) => texts.join('')),
    )
    .toBe('5 May5 May');

  await app.getByRole('button', { name: 'CSS selector' }).click();
  await app.getByLabel('Selector').fill('.story[');
  await app.getByRole('alert').getByText('not a valid CSS selector').waitFor();
  await app.getByLabel('Selector').fill('.story');
  await app.getByLabel('Where date is').fill('h2');
  await tableIn(app).toEqual(['Ferry', 'Seals']);
  expect(await accessibilityViolations(app)).toEqual([]);
});

test('a page that JavaScript draws is noticed, and refreshed in a tab', async () => {
  site.routes['/drawn'] =
    `<title>Drawn</title><ul></ul><script>fetch('/data').then((reply) => reply.text()).then((text) => { document.querySelector('ul').innerHTML = text; })</script>`;
  site.routes['/data'] = '<li>Monday<li>Tuesday';
  const app = await openBuilder(browser, site.url('/drawn'));
  await app.frameLocator('iframe').getByText('Monday').click();
  await app.getByRole('button', { name: 'Add to Daily' }).click();
  site.routes['/data'] = '<li>Tuesday<li>Wednesday';
  await choose(app, 'More for Drawn', 'Refresh now');
  await headlinesIn(app, 'Drawn', '.fresh').toEqual(['Wednesday']);
});
