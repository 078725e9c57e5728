import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { sitewake } from '../../support/command.ts';
import { installHost, startHost } from '../../support/host.ts';
import { jobFile, patchJob, startStallingSite } from '../../support/saved-jobs.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startSite } from '../../support/servers/site.ts';

const home = await installHost();
let browser = await launchChromium({ home });
afterEach(() => browser.closeTabs());
afterAll(() => browser.close());

const press = (page, name: string) => page.getByRole('button', { name, exact: true }).last().click();
const sees = (page, text: string | RegExp) => page.getByText(text).first().waitFor();
const notified = async () => Object.keys(await (await browser.worker()).evaluate('chrome.notifications.getAll()'));
const rowOf = (page, name: string) => page.getByRole('listitem').filter({ has: page.getByRole('link', { name }) });

async function newMirror(url: string, name: string) {
  const page = await browser.openApp('jobs');
  await press(page, 'New mirror');
  await page.getByLabel('Address').fill(url);
  await page.getByLabel('Name', { exact: true }).fill(name);
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('dialog').getByRole('button', { name: 'Start' }).click();
  const id = (await page.getByRole('link', { name }).getAttribute('href')).split('/').at(-1);
  return { page, id };
}

test('a mirror outlives its tab, stops, resumes, takes a schedule, and comes back after a delete', async () => {
  const site = await startStallingSite();
  onTestFinished(site.stop);
  const { page: first, id } = await newMirror(site.url(), 'Slow <b>harbour');
  await sees(first, '2 of 3 files');
  await first.close();

  const page = await browser.openApp(`jobs/${id}`);
  await sees(page, '2 of 3 files');
  await press(page, 'Stop');
  site.release();
  await press(page, 'Resume');
  await expect.poll(() => page.getByLabel('Log').inputValue()).toMatch(/Ended \(stopped\)[\s\S]*Ended \(done\)/);
  await page.getByLabel('Schedule').selectOption('Every day');
  await sees(page, `jobs --due ${id}`);
  expect(await accessibilityViolations(page)).toEqual([]);

  await press(page, 'Delete');
  await sees(page, 'Deleted “Slow <b>harbour”');
  await page.getByRole('button', { name: 'Undo' }).click();
  await sees(rowOf(page, 'Slow <b>harbour'), 'Every day');
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('a sync is tested, previewed and run, and asks before it deletes most of the server', async () => {
  const ftp = await startPyftpdlib({ tls: 'explicit' });
  onTestFinished(ftp.stop);
  const local = join(home, 'Sitewake/website');
  mkdirSync(local, { recursive: true });
  const names = Array.from({ length: 12 }, (_, index) => `page-${index}.html`);
  for (const name of names) writeFileSync(join(local, name), name);

  const page = await browser.openApp('jobs');
  await press(page, 'New sync');
  await page.getByLabel('Server and its folder').fill(`127.0.0.1:${ftp.port}/www`);
  await page.getByLabel('User').fill(ftp.user);
  await page.getByLabel('Password', { exact: true }).fill(ftp.password);
  await page.getByLabel('Folder on this computer').fill('website');
  await page.getByLabel('Delete on the server').check();
  await press(page, 'Test connection');
  await press(page, 'Trust this certificate');
  await sees(page, 'Connected, with encryption. /www does not exist yet.');
  await press(page, 'Preview');
  await sees(page, 'page-11.html');
  expect([await accessibilityViolations(page), readdirSync(ftp.root)]).toEqual([[], []]);
  await press(page, 'Save');
  await page.getByRole('heading', { name: 'website to 127.0.0.1/www' }).waitFor();
  await press(page, 'Sync now');
  await sees(page, '12 files uploaded');

  for (const name of names.slice(1)) rmSync(join(local, name));
  await press(page, 'Sync now');
  await sees(page, 'Needs an answer');
  await expect.poll(notified).toContain(page.url().split('#/')[1]);
  expect(readdirSync(join(ftp.root, 'www'))).toHaveLength(12);
  await press(page, 'Yes');
  await sees(page, '11 files deleted');
  expect(readdirSync(join(ftp.root, 'www'))).toEqual(['page-0.html']);
});

test('a WEBUTIL.INI becomes jobs once, and a fault in it is named with its line', async () => {
  const page = await browser.openApp('jobs');
  async function importIni(text: string) {
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Import WEBUTIL.INI')]);
    await chooser.setFiles({ name: 'WEBUTIL.INI', mimeType: 'text/plain', buffer: Buffer.from(text) });
  }
  const ini = `\ufeff[HTTP]\r\nNAME=Old site\r\nURL=http://old.test\r\nLEVEL=3\r\nLOCATION=d:\\webutil\\old\r\n[END]\r
[FTP::NIGHT]\r\nNAME=Old files\r\nURL=ftp.old.test\r\nUSER=ann\r\nPASSWORD=hush\r\nTRANSFER=c:\\files\\*.zip,/ann/,IFMOD\r\n[END]`;
  await importIni(ini.replace('LEVEL', 'LEVLE'));
  await sees(page, 'WEBUTIL.INI, line 4');
  await importIni(ini);
  await sees(page, 'Imported 2 jobs');
  await sees(page, 'whatever the flag NIGHT');
  await press(page, 'Close');
  await sees(rowOf(page, 'Old files'), '~/Sitewake/c/files → ftp://ann@ftp.old.test');
  await importIni(ini);
  await sees(page, 'Imported 0 jobs');
});

test('a pattern with a comma in it stays one pattern when a form adds another', async () => {
  const site = await startSite({ '/': 'Harbour' });
  onTestFinished(site.stop);
  const { page, id } = await newMirror(site.url(), 'Harbour');
  await sees(rowOf(page, 'Harbour'), 'Done');
  const stored = () => JSON.parse(readFileSync(jobFile(home, id), 'utf8')).job;
  const exclude = ['Smith, Ann.pdf', 'a;b (1).txt', '*.{gif,jpg}'];
  const sync = { kind: 'sync', server: { host: '127.0.0.1' }, local: stored().folder, direction: 'upload' };
  for (const job of [stored(), sync]) {
    patchJob(home, id, { job: { ...job, exclude } });
    const edit = await browser.openApp(`jobs/${id}`);
    await press(edit, 'Edit');
    await edit.getByText('More options').click();
    const field = edit.getByLabel('Leave out');
    await field.fill(`*.tmp;*.bak, ${await field.inputValue()},*.{a,b}`);
    await press(edit, 'Save');
    await edit.getByRole('dialog').waitFor({ state: 'hidden' });
    expect(stored().exclude).toEqual(['*.tmp', '*.bak', ...exclude, '*.{a,b}']);
  }
});

test("a login takes in the parent domain's cookies, and not those of its other hosts", async () => {
  // It is the job's proxy, since the host cannot look up the browser's made-up names.
  const site = await startSite({ '*': '<title>Club</title><p>Welcome back' });
  onTestFinished(site.stop);
  await browser.allow('www.club.test', 'club.test');
  const cookie = (name: string, domain: string) => ({ name, value: '1', domain, path: '/' });
  await browser.context.addCookies([
    cookie('wide', '.club.test'),
    cookie('own', 'www.club.test'),
    cookie('bare', 'club.test'),
  ]);
  const host = startHost({ home });
  const job = { kind: 'mirror', urls: ['http://www.club.test/'], folder: 'club', useLogin: true, proxy: site.url() };
  const { id } = await host.call('jobs.save', { name: 'Club', job }).finally(host.close);
  const page = await browser.openApp(`jobs/${id}`);
  await press(page, 'Start');
  await sees(page, '1 file downloaded');
  expect(site.requests.at(-1).headers.cookie.split('; ').sort()).toEqual(['own=1', 'wide=1']);
});

test('a link that was left out shows in the status, and is included with a click', async () => {
  const site = await startSite({
    '/': '<a href="/words/delete">Delete</a> <a href="/logout">Log out</a>',
    '/words/delete': 'A verb',
  });
  onTestFinished(site.stop);
  const { page: list, id } = await newMirror(site.url().replace('//', '//ann:secret@'), 'Glossary');
  await sees(rowOf(list, 'Glossary'), '2 links left out');
  await list.close();
  const page = await browser.openApp(`jobs/${id}`);
  await press(page, `Include ${site.url('/words/delete')}`);
  await page.getByRole('button', { name: `Leave out ${site.url('/words/delete')}` }).waitFor();
  expect(await accessibilityViolations(page)).toEqual([]);
  await press(page, 'Update');
  await sees(page, '1 link left out');
  await sees(page, 'Each update fetches these');
  expect(site.requests.map(({ url }) => url).filter((url) => /delete|logout/.test(url))).toEqual(['/words/delete']);
});

test('pages from a stash become one copy with an index', async () => {
  const site = await startSite({ '/a': '<title>Anchors</title><a href=/c>More</a>', '/b': '<title>Buoys</title>' });
  onTestFinished(site.stop);
  const page = await browser.openApp('jobs');
  const call = { service: 'jobs', method: 'mirrorPages', params: { urls: [site.url('/a#top'), site.url('/b')] } };
  await page.evaluate((message) => chrome.runtime.sendMessage(message), call);
  await sees(rowOf(page, '127.0.0.1 and 1 more page'), '2 files downloaded');
  expect(readFileSync(join(home, 'Sitewake/127.0.0.1-pages/index.html'), 'utf8')).toMatch(/Anchors[\s\S]*Buoys/);
});

test('after a restart, an interrupted job carries on, and a missed or failed run notifies', async () => {
  const [slow, plain] = await Promise.all([startStallingSite(), startSite({ '/': '<title>Up</title><p>Open today' })]);
  onTestFinished(() => Promise.all([slow.stop(), plain.stop()]));
  const [missed, failing] = [await newMirror(plain.url(), 'Missed'), await newMirror(plain.url(), 'Failing')];
  for (const name of ['Missed', 'Failing']) await sees(rowOf(failing.page, name), 'Done');
  await newMirror(slow.url(), 'Cut short');
  await expect.poll(slow.stalled).toBe(true);
  await browser.close();

  await expect.poll(async () => (await sitewake(['jobs'], { home })).stdout).toContain('[Interrupted]');

  slow.release();
  const everyMs = 86_400_000;
  patchJob(home, missed.id, { everyMs, dueAt: Date.now() - everyMs / 2 });
  patchJob(home, failing.id, {
    everyMs,
    dueAt: Date.now(),
    job: { kind: 'mirror', urls: [plain.url('/gone')], folder: 'gone' },
  });
  browser = await launchChromium({ home });
  await expect.poll(notified).toEqual(expect.arrayContaining([`jobs/${missed.id}`, `jobs/${failing.id}`]));
  const page = await browser.openApp('jobs');
  await sees(rowOf(page, 'Cut short'), 'Done');
  await sees(rowOf(page, 'Failing'), '404');
});

test('a crashed, an old and a newer host are each explained', async () => {
  const home = await installHost();
  const wrapper = join(home, '.local/share/sitewake/host/sitewake-host');
  const greeting = (protocol: number) => {
    const text = JSON.stringify({ id: 1, result: { protocol, version: '0' } });
    return `#!/bin/sh\nprintf '\\${text.length.toString(8)}\\0\\0\\0%s' '${text}'\nexec cat >/dev/null\n`;
  };
  writeFileSync(wrapper, '#!/bin/sh\nexit 1\n');
  const browser = await launchChromium({ home });
  onTestFinished(browser.close);
  const page = await browser.openApp('jobs');
  await sees(page, 'sitewake doctor');
  for (const [protocol, advice] of [
    [0, 'yours is older'],
    [99, 'yours is newer'],
  ]) {
    writeFileSync(wrapper, greeting(protocol));
    await press(page, 'Check again');
    await sees(page, advice);
  }
});
