import { appendFileSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { open, readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { LINK_KINDS } from '../../shared/links/reference.ts';
import { PAGE_STATES } from '../../shared/map/site-map.ts';
import { readStored, type StoredFormat, writeStored } from '../../shared/stored-format.ts';
import { HOUR } from '../../shared/text/duration.ts';
import { codeOf } from '../../shared/trouble.ts';
import { digest } from '../files/digest.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { explain } from '../files/system-error.ts';

const FOLDER = join(DATA_FOLDER, 'map');
const KEPT_FOR_MS = 6 * HOUR;

const text = v.optional(v.string());
const entrySchema = v.object({
  at: v.pipe(v.number(), v.minValue(0)),
  url: v.string(),
  state: v.picklist(PAGE_STATES),
  status: v.number(),
  title: v.string(),
  shout: text,
  problem: text,
  links: v.array(v.pipe(v.string(), v.url())),
  /** The links that the page loads, as against leading to them. */
  needs: v.optional(v.record(v.string(), v.picklist(LINK_KINDS))),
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
  readonly #file: string;
  readonly #warn: (text: string) => void;
  #descriptor?: number;
  #hasFailed = false;

  /** Only the same `order` carries on from it. */
  constructor(order: unknown, warn: (text: string) => void) {
    this.#warn = warn;
    this.#file = join(FOLDER, `${digest(JSON.stringify(order))}.jsonl`);
  }

  /** The latest entry for each address. It also clears away the journals that nobody came back for. */
  async read(): Promise<Map<string, MapJournalEntry>> {
    const now = Date.now();
    for (const name of await readdir(FOLDER).catch(() => [])) {
      const file = await stat(join(FOLDER, name)).catch(() => undefined);
      if (file && file.mtimeMs < now - KEPT_FOR_MS && name.endsWith('.jsonl')) await remove(join(FOLDER, name));
    }
    const entries = new Map<string, MapJournalEntry>();
    const handle = await open(this.#file).catch(() => undefined);
    for await (const line of handle?.readLines() ?? []) {
      try {
        const entry = readStored(LINE, line, this.#file);
        if (entry.at > now - KEPT_FOR_MS && entry.at <= now) entries.set(entry.url, entry);
      } catch (error) {
        if (codeOf(error) === 'too-new') throw error;
      }
    }
    return entries;
  }

  add(entry: MapJournalEntry): void {
    if (this.#hasFailed) return;
    try {
      if (this.#descriptor === undefined) {
        mkdirSync(FOLDER, { recursive: true, mode: 0o700 });
        this.#descriptor = openSync(this.#file, 'a', 0o600);
        // The line before may have been cut short.
        appendFileSync(this.#descriptor, '\n');
      }
      appendFileSync(this.#descriptor, writeStored(LINE, entry));
    } catch (error) {
      this.#hasFailed = true;
      this.#warn(`If this run is interrupted, the next cannot carry on from here. ${explain(error, this.#file)}`);
    }
  }

  async discard(): Promise<void> {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    await remove(this.#file);
  }
}

const remove = (file: string): Promise<void> => rm(file).catch(() => undefined);
