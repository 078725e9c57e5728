import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, expect, onTestFinished, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { filesIn, writeFiles } from '../../support/folders.ts';
import { installHost, startHost } from '../../support/host.ts';
import { jobFile } from '../../support/saved-jobs.ts';
import { environmentAt } from '../../support/scratch.ts';
import { startFtpProxy } from '../../support/servers/ftp-proxy.ts';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';
import { startSite } from '../../support/servers/site.ts';

const home = await installHost();
const ftp = await startPyftpdlib();
const proxy = await startFtpProxy(ftp);
const browser = await launchChromium({ home });
afterEach(() => browser.closeTabs());
afterAll(async () => {
  proxy.stop();
  await Promise.all([browser.close(), ftp.stop()]);
});

const press = (page, name: string) => page.getByRole('button', { name, exact: true }).last().click();
const sees = (page, text: string | RegExp) => page.getByText(text).first().waitFor();
const server = { host: '127.0.0.1', port: proxy.port, user: ftp.user, password: ftp.password };

async function pageOf(job: object) {
  const host = startHost({ home });
  const { id } = await host.call('jobs.save', { name: 'Harbour', job }).finally(host.close);
  return { id, page: await browser.openApp(`jobs/${id}`) };
}

test('a sync shows what it would replace, and a file that it deleted comes back from the Trash', async () => {
  const [local, remote] = [join(home, 'Sitewake/website'), join(ftp.root, 'www')];
  const front = (hours: string) => `<!doctype html>\n<title>Harbour</title>\n<h1>Harbour</h1>\n<p>${hours}</p>\n`;
  const site = { 'index.html': front('Open at 9'), 'news/tides.html': 'tides', 'a.css': 'a', 'b.css': 'b' };
  writeFiles(local, site);
  const { page } = await pageOf({ kind: 'sync', server, local, remote: 'www', direction: 'upload', delete: true });
  await sees(page, 'Nothing yet.');
  await press(page, 'Sync now');
  await sees(page, '4 files uploaded');

  rmSync(join(local, 'news'), { recursive: true });
  writeFiles(local, { 'index.html': front('Open at <b>10</b>'), 'new.css': 'new' });
  let isListing = false;
  proxy.rules.command = (line) => {
    isListing ||= line.startsWith('MLSD');
    return line.startsWith('MLSD') ? 'ignore' : undefined;
  };
  await press(page, 'Preview');
  await expect.poll(() => isListing).toBe(true);
  await press(page, 'Stop');
  await expect.poll(proxy.isIdle).toBe(true);
  proxy.rules = {};
  await press(page, 'Compare again');
  await sees(page.getByRole('list', { name: 'Upload', exact: true }), 'new.css');
  await press(page.getByRole('list', { name: 'Upload, replacing the file on the server' }), 'Difference index.html');
  await sees(page.locator('ins'), '<p>Open at <b>10</b></p>');
  expect(await page.locator('del').allTextContents()).toEqual(['<p>Open at 9</p>']);
  expect(await accessibilityViolations(page)).toEqual([]);
  await press(page, 'Close');

  await press(page, 'Sync now');
  await sees(page, '1 file deleted');
  expect(Object.keys(filesIn(remote))).not.toContain('news/tides.html');
  await press(page, 'Restore news/tides.html');
  await sees(page, 'Restored news/tides.html to ~/Sitewake/website.');
  await press(page, 'Restore index.html');
  await sees(page.getByRole('list', { name: /^Replaced here/ }), 'index.html');
  expect(await accessibilityViolations(page)).toEqual([]);
  await press(page, 'Sync now');
  await sees(page, '3 files unchanged');
  expect(filesIn(remote)).toEqual({ ...site, 'new.css': 'new' });
});

test('the pages that an update of a mirror replaced come back together', async () => {
  const pages = (word: string) => ({ '/': `<a href="a.html">${word}</a>`, '/a.html': `<p>${word} seas` });
  const site = await startSite(pages('Calm'));
  onTestFinished(site.stop);
  const { page } = await pageOf({ kind: 'mirror', urls: [site.url()], folder: 'copy' });
  await press(page, 'Start');
  await sees(page, '2 files downloaded');
  Object.assign(site.routes, pages('Rough'));
  await press(page, 'Update');
  await press(page, 'Restore all');
  await sees(page, 'Restored 2 files');
  expect(readFileSync(join(home, 'Sitewake/copy/a.html'), 'utf8')).toContain('Calm seas');
});

test('jobs that share a folder each list only what they put in the trash', async () => {
  const site = await startSite({ '/': '<p>Calm seas' });
  const host = startHost({ home });
  onTestFinished(() => Promise.all([site.stop(), host.close()]));
  const upload = { kind: 'sync', server, local: 'both', direction: 'upload', delete: true };
  const jobs = [
    { kind: 'mirror', urls: [site.url()], folder: 'both' },
    { ...upload, remote: 'live' },
    { ...upload, remote: 'staging' },
  ];
  const ids = [];
  for (const job of jobs) ids.push((await host.call('jobs.save', { name: 'Harbour', job })).id);
  writeFiles(home, { 'Sitewake/both/draft.html': 'draft' });
  for (const id of ids) await host.call('jobs.run', { id });
  rmSync(join(home, 'Sitewake/both/draft.html'));
  await host.call('jobs.run', { id: ids[1] });
  site.routes['/'] = '<p>Rough seas';
  await host.call('jobs.run', { id: ids[0] });
  const listed = async (id: string) =>
    (await host.call('trash.list', { id })).runs.flatMap(({ files }) => files.map(({ path }) => path));
  expect(await Promise.all(ids.map(listed))).toEqual([['index.html'], ['draft.html'], []]);

  // A run of the first release names no job, so each of them lists it.
  const files = filesIn(join(import.meta.dirname, '../../fixtures/formats/trash-1'));
  const folder = JSON.stringify(join(home, 'Sitewake/both'));
  for (const [path, text] of Object.entries(files))
    writeFiles(join(home, '.local/share/sitewake/trash'), { [path]: text.replace('"/home/me/site"', folder) });
  for (const id of ids) expect(await listed(id)).toContain('news/old.txt');
});

test('a connection is tested without a folder, and the command that the form names works as it stands', async () => {
  const page = await browser.openApp('jobs');
  await press(page, 'New sync');
  await page.getByLabel('Server and its folder').fill(ftp.url('other'));
  await press(page, 'Test connection');
  await sees(page, 'Connected');
  writeFiles(home, { 'my site/a.html': 'a' });
  await page.getByLabel('Folder on this computer').fill('~/my site');
  await press(page, 'Preview');
  const [, command] = (await page.getByText('run this in a terminal').textContent()).split('terminal: ');
  execFileSync('/bin/sh', ['-c', command], { env: { ...environmentAt(home), PATH: '' } });
  await press(page, 'Preview');
  await sees(page, '1 file to upload');
});

test('the form shows every rule of an imported job, keeps them, and changes them', async () => {
  const rules = { overwrite: 'never', recursive: false, rename: '*.bak', maxBytes: 5121, leading: { local: '*.ZIP' } };
  const more = { patterns: 'dos', semaphore: { name: 'hub.bsy', side: 'remote' } };
  const { id, page } = await pageOf({ kind: 'sync', server, local: 'old', direction: 'upload', ...rules, ...more });
  const stored = () => JSON.parse(readFileSync(jobFile(home, id), 'utf8')).job;
  async function edit(change: () => Promise<unknown>) {
    await press(page, 'Edit');
    await page.getByText('More options').click();
    await change();
    await press(page, 'Save');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
  }
  await edit(async () => {
    const labels = ['If a file is there', 'Rename copies to', 'Files that go up', 'Wait while'];
    const shown = await Promise.all(labels.map((label) => page.getByLabel(label).inputValue()));
    expect(shown).toEqual(['never', '*.bak', '*.ZIP', 'hub.bsy']);
    expect(await accessibilityViolations(page)).toEqual([]);
  });
  expect(stored()).toMatchObject({ ...rules, ...more });
  await edit(async () => {
    await page.getByLabel('If a file is there').selectOption('changed');
    await page.getByLabel('Include subfolders').check();
    await page.getByLabel('Rename copies to').fill('');
    await page.getByLabel('Largest file').fill('2k');
  });
  expect([stored(), stored().rename]).toMatchObject([
    { overwrite: 'changed', recursive: true, maxBytes: 2048 },
    undefined,
  ]);
});
