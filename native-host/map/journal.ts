import { mkdirSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { LINK_KINDS } from '../../shared/links/reference.ts';
import { PAGE_FIELDS } from '../../shared/map/map-file.ts';
import { readStored, type StoredFormat, writeStored } from '../../shared/stored-format.ts';
import { HOUR } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import { digest } from '../files/digest.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { Journal } from '../files/journal.ts';
import { explain } from '../files/system-error.ts';

const FOLDER = join(DATA_FOLDER, 'map');
const KEPT_FOR_MS = 6 * HOUR;

const text = v.optional(v.string());
const entrySchema = v.object({
  at: v.pipe(v.number(), v.minValue(0)),
  url: v.string(),
  ...PAGE_FIELDS,
  links: v.pipe(v.array(v.pipe(v.string(), v.url())), v.readonly()),
  /** The links that are resources of the page, such as images. */
  needs: v.optional(v.record(v.string(), v.picklist(LINK_KINDS))),
  /** The crawler's trap score. */
  tedium: v.number(),
  etag: text,
  modified: text,
});
export type MapJournalEntry = v.InferOutput<typeof entrySchema>;
const LINE: StoredFormat<MapJournalEntry> = { name: 'sitewake-map-journal', version: 1, schema: entrySchema };

/**
 * What an unfinished crawl has found. Each line stands alone, so a kill loses at most one, and two runs at once need no
 * lock. A map is made all the same where the journal cannot be read or written.
 */
export class MapJournal {
  readonly #journal: Journal;
  readonly #warn: (text: string) => void;
  #hasFolder = false;
  #hasFailed = false;

  /** Only a crawl with the same `settings` resumes from it. */
  constructor(settings: unknown, warn: (text: string) => void) {
    this.#warn = warn;
    this.#journal = new Journal(join(FOLDER, `${digest(JSON.stringify(settings))}.jsonl`));
  }

  /** The latest entry for each address. It also clears away the journals that have expired. */
  async read(): Promise<Map<string, MapJournalEntry>> {
    const now = Date.now();
    for (const name of await readdir(FOLDER).catch(() => [])) {
      const file = await stat(join(FOLDER, name)).catch(() => undefined);
      if (file && file.mtimeMs < now - KEPT_FOR_MS && name.endsWith('.jsonl')) await remove(join(FOLDER, name));
    }
    const entries = new Map<string, MapJournalEntry>();
    const ignoreDamage = (error: unknown): void => {
      if (codeOf(error) === 'too-new') throw error;
    };
    await this.#journal
      .read((line) => {
        try {
          const entry = readStored(LINE, line, this.#journal.path);
          if (entry.at > now - KEPT_FOR_MS && entry.at <= now) entries.set(entry.url, entry);
        } catch (error) {
          ignoreDamage(error);
        }
      })
      .catch(ignoreDamage);
    return entries;
  }

  add(entry: MapJournalEntry): void {
    if (this.#hasFailed) return;
    try {
      if (!this.#hasFolder) mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
      this.#hasFolder = true;
      this.#journal.append(writeStored(LINE, entry));
    } catch (error) {
      this.#hasFailed = true;
      this.#warn(
        `If this run is interrupted, the next cannot carry on from here. ${explain(error, this.#journal.path)}`,
      );
    }
  }

  async discard(): Promise<void> {
    this.#journal.close();
    await remove(this.#journal.path);
  }
}

const remove = (file: string): Promise<void> => rm(file).catch(() => undefined);
