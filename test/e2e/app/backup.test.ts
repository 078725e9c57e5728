import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { readBackup, writeBackup } from '../../../shared/backup-format.ts';
import { accessibilityViolations, type Chromium, launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  checkNow,
  highlights,
  killBackground,
  openChange,
  ringAlarm,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { installHost } from '../../support/host.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { step } from '../../support/step.ts';

const FIXTURE = resolve(import.meta.dirname, '../../fixtures/formats/backup-1.jsonl');
const site = await startSite({ '/': article('Ferries', '<p>The first boat leaves at nine.</p>') });
afterAll(site.stop);
let browser: Chromium;
beforeEach(async () => {
  browser = await launchChromium({ home: await installHost() });
  return () => browser.close();
});

async function restore(content: string) {
  const settings = await browser.openApp('settings');
  const chooser = settings.waitForEvent('filechooser');
  await settings.getByRole('button', { name: 'Restore from a file' }).click();
  await (await chooser).setFiles(join(scratch({ 'b.jsonl': content }), 'b.jsonl'));
  return settings;
}

const rowsOf = (page, table) =>
  page.evaluate(`new Promise((done) => {
    indexedDB.open('sitewake').onsuccess = ({ target: { result: db } }) => {
      db.transaction('${table}').objectStore('${table}').getAll().onsuccess = ({ target }) => done(JSON.parse(JSON.stringify(target.result)));
    };
  })`);

/** As removing the extension and adding it again does. */
async function startAfresh() {
  const { home } = browser;
  await browser.close();
  rmSync(join(home, 'profile/Default'), { recursive: true });
  browser = await launchChromium({ home });
  await browser.allow('ferry.test');
}

test('a watch is backed up and copied for safety, is lost, and comes back from both', async () => {
  const copies = join(browser.home, '.local/share/sitewake/backups');
  let saved: string;

  await step('a backup holds a watch with its history, and not its password', async () => {
    await browser.allow('ferry.test');
    const app = await addWatch(browser, site.url('/', 'ann:tiger@ferry.test'));
    site.routes['/'] = article('Ferries', '<p>The first boat leaves at ten.</p>');
    await checkNow(app);
    await statusIn(app).toMatch(/changed/i);

    const settings = await browser.openApp('settings');
    const download = settings.waitForEvent('download');
    await settings.getByRole('button', { name: 'Save a backup' }).click();
    saved = readFileSync(await (await download).path(), 'utf8');
    expect(saved).toContain('["snapshots"');
    expect(saved).not.toContain('tiger');
    expect(await accessibilityViolations(settings)).toEqual([]);
  });

  await step(
    'an edit wakes a sleeping background, and the host gets a copy of the lists without page content',
    async () => {
      const settings = await browser.openApp('settings');
      const copying = () =>
        settings.evaluate(`chrome.storage.local.get('safety-copy').then((all) => all['safety-copy'])`);
      await settings.evaluate('chrome.storage.local.clear()');
      await killBackground(settings);
      await settings.getByRole('checkbox').first().click();
      await expect.poll(copying).toHaveProperty('dueAt');

      await settings.evaluate(`chrome.storage.local.set({ 'safety-copy': { installation: '0badcafe', dueAt: 1 } })`);
      await ringAlarm(settings);
      const made = () => readdirSync(copies).filter((name) => /0badcafe.*\.jsonl$/.test(name));
      await expect.poll(made).toHaveLength(1);
      const copy = readFileSync(join(copies, made()[0]), 'utf8');
      expect(copy).toContain('ferry.test');
      expect(copy).not.toMatch(/tiger|snapshots|boat/);
    },
  );

  await step('a bad file changes nothing, and the good one brings back the unread change', async () => {
    await startAfresh();
    for (const [content, cause] of [
      [saved.slice(0, saved.lastIndexOf('{')), 'cut off'],
      [saved.replace('Ferries', 'Fairies'), 'checksum'],
      [saved.replace('"version":1', '"version":2'), 'newer Sitewake'],
      ['<html>', 'not a sitewake-backup file'],
    ]) {
      await (await restore(content)).getByText(cause).waitFor();
    }
    await (await restore(saved)).getByText('Restored 1 watch').waitFor();
    await (await restore(saved)).getByText('here already').waitFor();

    const id = JSON.parse(saved.split('\n').find((line) => line.startsWith('["watches"')))[1].id;
    await highlights(await browser.openApp(`changes/${id}`)).toEqual(['ten']);
  });

  await step("after the extension's storage is lost, the safety copy brings back a watch that works", async () => {
    await startAfresh();
    const settings = await browser.openApp('settings');
    await settings.getByRole('button', { name: 'Restore the copy of' }).last().click();
    const allow = settings.getByRole('button', { name: 'Allow their sites' });
    await allow.click();
    await allow.waitFor({ state: 'detached' });

    const id = /"id":"([^"]+)"/.exec(saved.slice(saved.indexOf('["watches"')))[1];
    const app = await browser.openApp(`watches/${id}`);
    await checkNow(app);
    site.routes['/'] = article('Ferries', '<p>The first boat leaves at noon.</p>');
    await checkNow(app);
    await highlights(await openChange(browser, app)).toEqual(['noon']);
  });

  await step('after a safety copy, the full backup brings back the history, and only once', async () => {
    await (await restore(saved)).getByText('Restored 1 watch’s history').waitFor();
    await (await restore(saved)).getByText('here already').waitFor();
    const app = await browser.openApp('watches');
    const [history] = await rowsOf(app, 'histories');
    expect(history.versions.flatMap(({ summary }) => summary ?? [])).toEqual([
      expect.stringContaining('ten'),
      expect.stringContaining('noon'),
    ]);
    expect((await rowsOf(app, 'snapshots')).map(({ at }) => at)).toEqual(history.versions.map(({ at }) => at));
  });

  await step('a change between the backup and the first check after a safety copy is unread', async () => {
    await startAfresh();
    const settings = await browser.openApp('settings');
    await settings.getByRole('button', { name: 'Restore the copy of' }).last().click();
    const allow = settings.getByRole('button', { name: 'Allow their sites' });
    await allow.click();
    await allow.waitFor({ state: 'detached' });
    const app = await browser.openApp('watches');
    await checkNow(app);
    await (await restore(saved)).getByText('Restored 1 watch’s history').waitFor();
    const [history] = await rowsOf(app, 'histories');
    expect(history.versions.at(-1)).toMatchObject({ at: history.unreadAt, summary: expect.stringContaining('noon') });
  });
});

test('a backup of version 1 brings back the history of a price', async () => {
  const settings = await restore(readFileSync(join(FIXTURE, '../backup-prices-1.jsonl'), 'utf8'));
  await settings.getByText('Restored 1 watch').waitFor();
  expect(await rowsOf(settings, 'readings')).toMatchObject([
    { value: 129, availability: 'out-of-stock' },
    { value: 89 },
  ]);
});

test('a backup from the first release is restored, and only once', async () => {
  await step('a backup of format version 1 opens whole', async () => {
    await (await restore(readFileSync(FIXTURE, 'utf8')))
      .getByText('Restored 1 watch, 1 Daily page target, 1 stash')
      .waitFor();
    await highlights(await browser.openApp('changes/fixture-watch')).toEqual(['ten']);
    await (await browser.openApp('daily')).getByText('Spring timetable').waitFor();
    await (await browser.openApp('stashes')).getByText('Harbour office').waitFor();
  });

  await step('the same items under other ids are not restored twice, and get what they lack', async () => {
    const text = JSON.stringify(
      (await readBackup([readFileSync(FIXTURE, 'utf8')], 'fixture')).rows.filter(([table]) => table !== 'snapshots'),
    );
    const rows = JSON.parse(
      text
        .replaceAll('"fixture-', '"other-')
        .replace('/office', '/pier')
        .replace('"paused"', '"color":"pink","paused"'),
    );
    let backup = '';
    for await (const line of writeBackup(rows, 1)) backup += line;
    const app = await restore(backup);
    await app.getByText('Restored 1 stash.').waitFor();
    expect(await rowsOf(app, 'plucks')).toHaveLength(1);
    expect(await rowsOf(app, 'stashes')).toMatchObject([{ members: [{}, {}] }]);
    const watches = (await rowsOf(app, 'watches')).filter(({ watch }) => watch.name === 'Ferry times');
    expect(watches).toMatchObject([{ id: 'fixture-watch', watch: { color: 'pink' } }]);
    await (await restore(backup)).getByText('here already').waitFor();
  });
});
