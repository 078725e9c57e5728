import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { accessibilityViolations, launchChromium } from '../../support/browser/chromium.ts';
import { installHost, startHost } from '../../support/host.ts';
import { need } from '../../support/prerequisites.js';
import { startPyftpdlib } from '../../support/servers/ftp-servers.ts';

need('chromium');
const home = await installHost();
const ftp = await startPyftpdlib({ files: { 'pub/old.txt': 'old' } });
const browser = await launchChromium({ home });
const host = startHost({ home });
afterAll(() => Promise.all([browser.close(), host.close(), ftp.stop()]));

const importing = (...transfers) => {
  const server = `NAME=Files\nURL=127.0.0.1\nPORT=${ftp.port}\nUSER=${ftp.user}\nPASSWORD=${ftp.password}`;
  const text = `[FTP]\n${server}\n${transfers.map((each) => `TRANSFER=${each}\n`).join('')}[END]`;
  return host.call('jobs.import', { fileName: 'WEBUTIL.INI', text });
};
const ZIPS = 'c:\\files\\*.ZIP,/pub/,SYNCH|EXCLUDE=*.BAK';

test('an imported job shows its pattern, keeps it when its direction changes, and is not imported again', async () => {
  const local = join(home, 'Sitewake/c/files');
  mkdirSync(local, { recursive: true });
  for (const name of ['maps.zip', 'diary.txt']) writeFileSync(join(local, name), name);
  const { added } = await importing(ZIPS);

  const page = await browser.openApp(`jobs/${added[0].id}`);
  await page.getByText('uploads *.ZIP only').waitFor();
  await page.getByRole('button', { name: 'Edit' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Direction').selectOption('upload');
  await dialog.getByText('Rules: uploads *.ZIP only · leaves out *.BAK · no subfolders').waitFor();
  await dialog.getByRole('button', { name: 'Preview' }).click();
  await dialog.getByText('maps.zip').waitFor();
  expect(await dialog.textContent()).not.toContain('diary.txt');
  expect(await accessibilityViolations(page)).toEqual([]);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await dialog.waitFor({ state: 'detached' });
  await page.getByText(/→ ftp.*uploads \*\.ZIP only/).waitFor();

  expect(await importing(ZIPS)).toMatchObject({
    added: [],
    notes: [{ reason: expect.stringContaining('own settings') }],
  });
});

test('a line that is added to the file comes in alone, though the others change their numbers', async () => {
  const [gifs, texts, pdfs] = ['GIF', 'TXT', 'PDF'].map((suffix) => `c:\\art\\*.${suffix},/art/,IFMOD`);
  await importing(gifs, texts);
  expect((await importing(pdfs, gifs, texts)).added).toMatchObject([{ name: 'Files (1)' }]);
});
