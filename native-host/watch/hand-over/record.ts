import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as v from 'valibot';
import { MINUTE } from '../../../shared/text/duration.ts';
import { checkReportSchema } from '../../../shared/watch/check-report.ts';
import { offerSchema, receiptSchema, standingSchema } from '../../../shared/watch/hand-over/hand-over.ts';
import { digest } from '../../files/digest.ts';
import { withLock } from '../../files/lock.ts';
import { namesIn } from '../../files/paths.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';
import { explain } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';

const pageSchema = v.object({
  file: v.pipe(v.string(), v.regex(/^[\w-]+\.gz$/)),
  url: v.string(),
  contentType: v.string(),
});

const keptReportSchema = v.object({
  report: checkReportSchema,
  page: v.optional(pageSchema),
  isOwn: v.optional(v.boolean()),
  /** The browser has been given it, and so the sending of its messages. */
  isCollected: v.optional(v.boolean()),
});

const recordSchema = v.object({
  /** The browser's id of the watch. */
  id: v.string(),
  /** New at every write, so that a check can tell whether its start still holds. */
  revision: v.string(),
  /** When the browser last gave it. */
  putAt: v.number(),
  standing: v.optional(standingSchema),
  /** Kept only while the host checks the watch or has yet to try it. */
  copy: v.optional(v.object({ ...offerSchema.entries, baseline: pageSchema })),
  /** The checks that the browser has not confirmed, the oldest first. */
  reports: v.array(keptReportSchema),
  receipt: v.optional(receiptSchema),
});

export type StoredPage = v.InferOutput<typeof pageSchema>;
export type KeptReport = v.InferOutput<typeof keptReportSchema>;
export type HandOverRecord = v.InferOutput<typeof recordSchema>;

const FORMAT = { name: 'sitewake-hand-over', version: 1, schema: recordSchema };
const RECORD_FILE = 'watch.json';
const inTurn = pLimit(1);

/** The folder of a watch, relative to the store's. */
export function placeOf(installation: string, id: string): string {
  return join(installation, digest(id));
}

export function readRecord(store: string, place: string): Promise<HandOverRecord | undefined> {
  return readStoredFile(FORMAT, join(store, place, RECORD_FILE));
}

export interface PlacedRecord {
  readonly place: string;
  readonly record: HandOverRecord;
}

/** The folders of one installation's watches, or of all. */
export async function placesIn(store: string, only?: string): Promise<string[]> {
  const installations = only ? [only] : (await namesIn(store)).filter((name) => /^[\da-f]{8}$/.test(name));
  const names = await Promise.all(installations.map((installation) => namesIn(join(store, installation))));
  return installations.flatMap((installation, at) =>
    (names[at] ?? []).filter((name) => /^[\da-f]{16}$/.test(name)).map((name) => join(installation, name)),
  );
}

/** A record that cannot be read is named, and left as it is. */
export async function readRecords(
  store: string,
  only?: string,
): Promise<{ records: PlacedRecord[]; unreadable: string[] }> {
  const unreadable: string[] = [];
  const found = await pLimit(16).map(await placesIn(store, only), async (place) => {
    const record = await readRecord(store, place).catch((error) => void unreadable.push(explain(error)));
    return record ? [{ place, record }] : [];
  });
  return { records: found.flat(), unreadable };
}

/** It is held only for a moment, and never during a request. */
export function withRecordsLock<Result>(store: string, work: () => Promise<Result>): Promise<Result> {
  return inTurn(() => withLock(join(store, 'lock'), 'The list of scheduled watches', work, { waitMs: MINUTE }));
}

/** Held while messages are sent, and while some pass to a browser. It is taken before the lock of the records. */
export function withSendingLock<Result>(store: string, waitMs: number, work: () => Promise<Result>): Promise<Result> {
  return withLock(join(store, 'sending'), 'The outbox', work, { waitMs });
}

/** Writes a page, which belongs to the watch once `writeRecord` names it. The caller holds the lock. */
export async function writePage(
  store: string,
  place: string,
  { url, contentType }: Omit<StoredPage, 'file'>,
  gzip: Uint8Array,
): Promise<StoredPage> {
  const file = `${crypto.randomUUID()}.gz`;
  await writeAtomically(join(store, place, file), gzip, { secret: true });
  return { file, url, contentType };
}

export function readPage(store: string, place: string, { file }: StoredPage): Promise<Buffer> {
  return readFile(join(store, place, file));
}

/** The one step that commits a change of a watch. It deletes all that the record does not name. The caller holds the lock. */
export async function writeRecord(store: string, place: string, record?: HandOverRecord): Promise<void> {
  const folder = join(store, place);
  if (!record || !(record.standing || record.receipt || record.reports.length > 0)) {
    // The record goes first, so that a kill cannot leave it without its pages.
    if (existsSync(folder)) await rm(join(folder, RECORD_FILE), { force: true });
    return rm(folder, { recursive: true, force: true });
  }
  await writeStoredFile(FORMAT, join(folder, RECORD_FILE), { ...record, revision: crypto.randomUUID() });
  const named = new Set([RECORD_FILE, record.copy?.baseline.file, ...record.reports.map(({ page }) => page?.file)]);
  for (const name of await namesIn(folder)) if (!named.has(name)) await rm(join(folder, name), { force: true });
}

/** Writes what `change` makes of a record. Where there is none, or `change` gives nothing, nothing is written. */
export function changeRecord(
  store: string,
  place: string,
  change: (record: HandOverRecord) => HandOverRecord | undefined | Promise<HandOverRecord | undefined>,
): Promise<void> {
  return withRecordsLock(store, async () => {
    const record = await readRecord(store, place);
    const changed = record && (await change(record));
    if (changed) await writeRecord(store, place, changed);
  });
}
