import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { PAGE_FORMS } from '../../../shared/crawl/visit.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { LINK_KINDS } from '../../../shared/links/reference.ts';
import { readStored, validated, writeStored } from '../../../shared/stored-format.ts';
import { Journal } from '../../files/journal.ts';

/** The folder within a copy that holds Sitewake's own state. */
export const STATE_FOLDER = '.sitewake';

export const recordsFileOf = (folder: string): string => join(folder, STATE_FOLDER, 'records.jsonl');

const text = v.optional(v.string());
const jsonSchema = v.pipe(v.string(), v.parseJson());
const flag = v.optional(v.boolean());

const headerSchema = v.object({ home: v.string(), shortNames: v.boolean() });
type RecordsHeader = v.InferOutput<typeof headerSchema>;
const HEADER = { name: 'sitewake-mirror', version: 1, schema: headerSchema };

/** What is known of a page whose scripts matter. */
const drawingSchema = v.object({
  holds: v.picklist(PAGE_FORMS),
  /** SHA-1 of the page as served. Unless the file holds that, it is kept under this name among the sources. */
  source: v.pipe(v.string(), v.regex(/^[\w-]+$/)),
  parts: v.array(v.object({ url: v.string(), kind: v.picklist(LINK_KINDS) })),
  isUndrawn: flag,
});

const fileSchema = v.object({
  type: v.string(),
  kind: v.picklist(LINK_KINDS),
  needed: flag,
  etag: text,
  modified: text,
  /** SHA-1 of the bytes as served, or as drawn. */
  hash: text,
  /** Present for a document with links. */
  links: v.optional(v.picklist(['served', 'translated'])),
  /** The crawler's trap score. */
  tedium: v.optional(v.number()),
  /** Fetched with the user's cookies, and for `member`, offering to log out. */
  login: v.optional(v.picklist(['user', 'member'])),
  /** It was the first to set some cookie, which other pages may ask for. */
  setsCookie: flag,
  /** It was checked as a start page when it was saved, or the user accepted it. */
  checked: flag,
  /** A start page whose scripts were looked at, to see whether the site needs drawing. */
  scriptsChecked: flag,
  drawing: v.optional(drawingSchema),
  /** When it was saved, until that run has been completed. */
  at: v.optional(v.number()),
});
export type SavedFile = v.InferOutput<typeof fileSchema>;

/** A file as Sitewake left it on disk. */
const fingerprintSchema = v.object({ size: v.number(), mtime: v.number(), hash: v.string() });
export type Fingerprint = v.InferOutput<typeof fingerprintSchema>;

const entrySchema = v.object({
  url: v.string(),
  /** Given when first linked to, so there may be no file yet. */
  path: v.optional(
    v.pipe(v.string(), v.regex(/^[^./\\:][^/\\:]*(?:\/[^./\\:][^/\\:]*)*$/, 'Not a path within the copy')),
  ),
  file: v.optional(fileSchema),
  disk: v.optional(fingerprintSchema),
  /** Where it redirects, or the address whose file it shares. */
  to: text,
  /** The validator of a download that broke off. */
  partial: text,
});
export type UrlRecord = v.InferOutput<typeof entrySchema>;

/** What a copy knows of each address. Each change is one more line in the journal. */
export class CopyRecords {
  readonly entries = new Map<string, UrlRecord>();
  head?: RecordsHeader;
  /** When the records that were loaded had last been written. */
  writtenAt = 0;
  readonly #journal: Journal;
  #unwritten = '';
  #hasHeader = false;
  #isCompact = true;

  constructor(folder: string) {
    this.#journal = new Journal(recordsFileOf(folder));
  }

  /** `onPath` is also called for superseded paths, since pages may still link to them. */
  async load(onPath?: (path: string, entry: UrlRecord) => void): Promise<this> {
    const source = this.#journal.path;
    await this.#journal.read((line) => {
      if (!this.head) {
        this.head = readStored(HEADER, line, source);
        this.#hasHeader = true;
        this.writtenAt = statSync(source).mtimeMs;
        return;
      }
      const json = v.safeParse(jsonSchema, line);
      if (!json.success) return;
      const { url, path, file, disk, to, partial } = validated(entrySchema, json.output, `${source} is damaged`);
      if (this.entries.has(url) || file?.at) this.#isCompact = false;
      const entry = Object.assign(this.entryFor(url), { path, file, disk, to, partial });
      if (path) onPath?.(path, entry);
    });
    return this;
  }

  entryFor(url: string): UrlRecord {
    const entry = this.entries.get(url) ?? {
      url,
      path: undefined,
      file: undefined,
      disk: undefined,
      to: undefined,
      partial: undefined,
    };
    this.entries.set(url, entry);
    return entry;
  }

  /** The saved file that stands for an address. */
  resolve(url: string): UrlRecord | undefined {
    let saved: UrlRecord | undefined;
    let entry = this.entries.get(url);
    for (let hops = 0; entry && hops <= LIMITS.redirects; hops++) {
      if (entry.file) saved = entry;
      entry = entry.to ? this.entries.get(entry.to) : undefined;
    }
    return saved;
  }

  /** Queues the record as it is now, for the next `flush`. */
  note(entry: UrlRecord): void {
    this.#unwritten += `${JSON.stringify(entry)}\n`;
  }

  /** Sets one field, and notes the record if that changes it. */
  update<Field extends keyof UrlRecord>(entry: UrlRecord, field: Field, value: UrlRecord[Field]): void {
    if (entry[field] === value) return;
    entry[field] = value;
    this.note(entry);
  }

  flush(): void {
    if (!this.#unwritten || !this.head) return;
    if (!this.#hasHeader) this.#journal.replace(writeStored(HEADER, this.head), []);
    this.#hasHeader = true;
    this.#isCompact = false;
    this.#journal.append(this.#unwritten);
    this.#unwritten = '';
  }

  /** Leaves one line for each address worth knowing. Call it only when no page links to a path without a file. */
  compact(): void {
    this.flush();
    if (this.#isCompact || !this.head) return;
    const kept = [...this.entries.values()].filter((entry) => entry.partial || this.resolve(entry.url));
    for (const entry of kept) {
      if (entry.file) entry.file.at = undefined;
      else entry.path = entry.disk = undefined;
    }
    this.#journal.replace(writeStored(HEADER, this.head), kept);
  }

  close(): void {
    this.#journal.close();
  }
}
