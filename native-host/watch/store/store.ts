import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { type OutboxMessage, outboxMessageSchema } from '../../../shared/delivery/message.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { withLock } from '../../files/lock.ts';
import { namesIn } from '../../files/paths.ts';
import { ifMissing } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import { FileQueue } from './file-queue.ts';
import { openRecord, type WatchRecord } from './record.ts';

const unreportedSchema = v.object({
  id: v.string(),
  /** The id of the watch. */
  watch: v.string(),
  /** Present when the page changed. */
  summary: v.optional(v.string()),
  /** A file name in `changes`. */
  page: v.optional(v.string()),
});

/** A change or a written page that the command has yet to print. */
export type UnreportedChange = v.InferOutput<typeof unreportedSchema>;

const UNREPORTED = { name: 'sitewake-news', version: 1, schema: unreportedSchema };

export interface WatchStore {
  readonly folder: string;
  readonly outbox: FileQueue<OutboxMessage>;
  readonly unreported: FileQueue<UnreportedChange>;
  record(id: string): WatchRecord;
  hasRecord(id: string): boolean;
  copyRecord(from: string, to: string): Promise<void>;
  pagePath(name: string): string;
  writePage(name: string, html: string): Promise<void>;
}

/** How long a run waits for the one before it. */
const WAIT_MS = MINUTE;
/** The temporary file that remains when a run is killed while writing. */
const TEMPORARY_FILE = /(?:^index|-[\da-f]{16}\b.*)\.(?:watch|json|html)\.\d+$/;

/** The caller must hold the store's lock, as `withStore` does. */
export function storeAt(folder: string): WatchStore {
  const pagePath = (name: string): string => join(folder, 'changes', name);
  const recordPath = (id: string): string => join(folder, 'watches', `${id}.watch`);
  return {
    folder,
    outbox: new FileQueue(join(folder, 'outbox'), { name: 'sitewake-letter', version: 1, schema: outboxMessageSchema }),
    unreported: new FileQueue(join(folder, 'unreported'), UNREPORTED),
    record: (id) => openRecord(recordPath(id)),
    hasRecord: (id) => existsSync(recordPath(id)),
    async copyRecord(from, to): Promise<void> {
      const content = await readFile(recordPath(from)).catch(ifMissing);
      if (content) await writeAtomically(recordPath(to), content, { secret: true });
    },
    pagePath,
    writePage: (name, html) => writeAtomically(pagePath(name), html, { secret: true }),
  };
}

export async function withStore<Result>(folder: string, work: (store: WatchStore) => Promise<Result>): Promise<Result> {
  async function removeTemporaryThenWork(): Promise<Result> {
    for (const part of ['.', 'watches', 'changes', 'outbox', 'unreported']) {
      for (const name of await namesIn(join(folder, part))) {
        if (TEMPORARY_FILE.test(name)) await rm(join(folder, part, name));
      }
    }
    return work(storeAt(folder));
  }
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return withLock(join(folder, 'lock'), folder, removeTemporaryThenWork, { waitMs: WAIT_MS });
}
