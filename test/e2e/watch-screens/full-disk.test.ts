import { createHash } from 'node:crypto';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../../support/browser/chromium.ts';
import {
  addWatch,
  article,
  badgeIn,
  checkNow,
  highlights,
  makeAllDue,
  openChange,
  recordNotifications,
  ringAlarm,
  statusIn,
} from '../../support/browser/watch-screens.ts';
import { scratch } from '../../support/scratch.ts';
import { startSite } from '../../support/servers/site.ts';
import { smallDisk } from '../../support/small-disk.ts';

const INCOMPRESSIBLE = createHash('shake256', { outputLength: 400_000 }).digest('base64');

// No quota can be set for an extension with unlimited storage, so its database lies on a disk that really fills.
test('on a full disk the cause is named and nothing is lost, and each change is found once there is room', async () => {
  const [disk, site, home] = [await smallDisk('12m'), await startSite(), scratch()];
  mkdirSync(join(home, 'profile/Default'), { recursive: true });
  symlinkSync(disk.seen, join(home, 'profile/Default/IndexedDB'));
  const browser = await launchChromium({ home });
  onTestFinished(async () => void (await Promise.all([browser.close(), site.stop()])));
  await browser.allow('harbour.test');
  const told = await recordNotifications(browser);
  function serve(state: string) {
    const etag = `"${state}"`;
    site.routes['/'] = ({ headers }, response) =>
      response
        .writeHead(headers['if-none-match'] === etag ? 304 : 200, { 'content-type': 'text/html', etag })
        .end(article('Lock', `<p>The lock is ${state}</p><!--${INCOMPRESSIBLE}-->`));
  }
  serve('open');
  const app = await addWatch(browser, site.url('/', 'harbour.test'));
  await expect.poll(() => site.requests.length).toBe(2);

  // Room for a failure, but not for the page.
  disk.fill(100_000);
  serve('closed');
  await checkNow(app);
  await statusIn(app).toBe('Disk full');
  await app.getByText('no room left').waitFor();
  expect(await told('Lock')).toHaveLength(1);
  disk.free();
  await checkNow(app);
  await highlights(await openChange(browser, app)).toEqual(['closed']);

  // No room at all: the browser cannot even open the database again.
  disk.fill();
  serve('frozen');
  await app.evaluate(`new Promise((done) => {
    indexedDB.open('sitewake').onsuccess = ({ target }) => {
      const tx = target.result.transaction('settings', 'readwrite');
      tx.objectStore('settings').put({ name: 'filler', value: '${INCOMPRESSIBLE.slice(0, 20_000)}' });
      tx.onabort = done;
    };
  })`);
  await ringAlarm(app);
  await expect.poll(() => told('cannot check')).toHaveLength(1);
  await checkNow(app);
  await expect.poll(() => app.locator('.toast').allTextContents()).toEqual([expect.stringContaining('no room left')]);
  disk.free();
  await makeAllDue(app);
  await ringAlarm(app);
  await badgeIn(app).toBe('1');
  await highlights(await openChange(browser, app), 'del').toEqual(['closed']);
});
