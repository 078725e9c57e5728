import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ChangeTracker } from '../../../native-host/mirror/changes/change-tracker.ts';
import { CHANGES_FOLDER, readReports } from '../../../native-host/mirror/changes/reports.ts';
import { VolatileParts } from '../../../native-host/mirror/changes/volatile-parts.ts';
import { CopyFolder } from '../../../native-host/mirror/copy/copy-folder.ts';
import { ArchiveFile } from '../../../native-host/mirror/warc/archive-file.ts';
import { compareSnapshots } from '../../../shared/diff/compare.ts';
import { scratch } from '../../support/scratch.ts';

const [HOME, FEES] = ['https://harbour.test/', 'https://harbour.test/fees'];

function copyWith(fixture: string, place = '') {
  const folder = scratch();
  cpSync(join(import.meta.dirname, '../../fixtures/formats', fixture), join(folder, place), { recursive: true });
  return folder;
}

test('a WARC with a journal of version 1 is taken up whole', async () => {
  const folder = copyWith('warc-1');
  const path = join(folder, 'sitewake.warc.gz');
  const before = readFileSync(path);
  const archive = new ArchiveFile(path, join(folder, '.sitewake/sitewake.warc.gz.jsonl'));
  await archive.open(false);
  archive.close();
  expect([...archive.captures.keys()].map((url) => new URL(url).pathname)).toEqual(['/', '/fees']);
  expect(readFileSync(path)).toEqual(before);
});

test('a report of version 1 opens, and the list of pages tells what has gone since', async () => {
  const folder = copyWith('site-changes-1', CHANGES_FOLDER);
  expect(await readReports(folder)).toMatchObject([{ changed: [{ url: FEES, title: 'Fees' }] }]);
  const copy = new CopyFolder(folder, false, false);
  await copy.open();
  onTestFinished(() => copy.records.close());
  copy.records.entryFor(HOME).file = { type: 'text/html', kind: 'page' };
  const tracker = new ChangeTracker(copy, { kind: 'mirror', urls: [HOME], folder });
  await tracker.open();
  const changes = await tracker.finish((url) => (url === HOME ? 'present' : 'gone'), new AbortController().signal);
  expect(changes).toMatchObject({ added: [], changed: [], removed: [{ url: FEES }] });
});

test('volatile parts of version 1 hold for their page, and for 30 days', async () => {
  const folder = copyWith('site-changes-1', CHANGES_FOLDER);
  const page = (guest: number) => ({
    bytes: Buffer.from(`<h1>Fees</h1><p>You are guest ${guest} of our site.`),
    contentType: 'text/html',
    url: FEES,
  });
  async function isChange(url: string, day: string) {
    vi.setSystemTime(day);
    const parts = await new VolatileParts(folder, undefined).open();
    return (await compareSnapshots(page(1), page(2), parts.rulesFor(url))).changed;
  }
  onTestFinished(() => void vi.useRealTimers());
  expect(await isChange(FEES, '2027-01-30')).toBe(false);
  expect(await isChange(HOME, '2027-01-30')).toBe(true);
  expect(await isChange(FEES, '2027-02-02')).toBe(true);
});
