import { appendFileSync, closeSync, fsyncSync, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import { LIMITS } from '../../../shared/limits.ts';
import { LINK_KINDS } from '../../../shared/links/reference.ts';
import { readStored, type StoredFormat, validated, writeStored } from '../../../shared/stored-format.ts';
import { renameFile } from '../../files/rename.ts';
import { ifMissing } from '../../files/system-error.ts';

/** In a copy, all that is Sitewake's own and not the site's. */
export const STATE_FOLDER = '.sitewake';
const FILE = 'records.jsonl';

const text = v.optional(v.string());
const flag = v.optional(v.boolean());

const headSchema = v.object({ home: v.string(), shortNames: v.boolean() });
export type RecordsHeader = v.InferOutput<typeof headSchema>;
const HEAD: StoredFormat<RecordsHeader> = { name: 'sitewake-mirror', version: 1, schema: headSchema };

const fileSchema = v.object({
  type: v.string(),
  kind: v.picklist(LINK_KINDS),
  needed: flag,
  etag: text,
  modified: text,
  /** Of the bytes as served. */
  hash: text,
  /** It holds links: as served, or translated. */
  links: v.optional(v.picklist(['served', 'translated'])),
  tedium: v.optional(v.number()),
  /** Fetched with the user's cookies, and for `member`, offering to log out. */
  login: v.optional(v.picklist(['user', 'member'])),
  /** It was the first to set some cookie, which other pages may ask for. */
  setsCookie: flag,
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
  /** Where it redirects, or its twin with the same content. */
  to: text,
  /** The validator of a download that broke off. */
  partial: text,
});
export type UrlRecord = v.InferOutput<typeof entrySchema>;

/** What a copy knows of each address. A change is one more line in the file, so a kill loses at most the last. */
export class CopyRecords {
  readonly entries = new Map<string, UrlRecord>();
  head?: RecordsHeader;
  /** When the records that were loaded had last been written. */
  writtenAt = 0;
  readonly #file: string;
  #descriptor?: number;
  #unwritten = '';
  #exists = false;
  #isCompact = true;

  constructor(folder: string) {
    this.#file = join(folder, STATE_FOLDER, FILE);
  }

  /** `onPath` hears of superseded paths too, since pages may still link to them. */
  async load(onPath?: (path: string, entry: UrlRecord) => void): Promise<this> {
    const handle = await open(this.#file).catch(ifMissing);
    try {
      this.writtenAt = (await handle?.stat())?.mtimeMs ?? 0;
      for await (const line of handle?.readLines() ?? []) {
        if (!this.head) {
          this.head = readStored(HEAD, line, this.#file);
          this.#exists = true;
          continue;
        }
        // What is not JSON is a line that a kill or a full disk cut short.
        const json = v.safeParse(v.pipe(v.string(), v.parseJson()), line);
        if (!json.success) continue;
        const { url, path, file, disk, to, partial } = validated(entrySchema, json.output, `${this.#file} is damaged`);
        if (this.entries.has(url) || file?.at) this.#isCompact = false;
        const entry = Object.assign(this.entryFor(url), { path, file, disk, to, partial });
        if (path) onPath?.(path, entry);
      }
    } finally {
      await handle?.close();
    }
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

  note(entry: UrlRecord): void {
    this.#unwritten += `${JSON.stringify(entry)}\n`;
  }

  flush(): void {
    if (!this.#unwritten || !this.head) return;
    if (!this.#exists) this.#rewrite([]);
    // The line before may have been cut short.
    const opening = this.#descriptor === undefined ? '\n' : '';
    this.#descriptor ??= openSync(this.#file, 'a');
    this.#isCompact = false;
    try {
      appendFileSync(this.#descriptor, opening + this.#unwritten);
    } catch (error) {
      this.close();
      throw error;
    }
    this.#unwritten = '';
  }

  /** For when no page links to a name without a file any more. It leaves one line for each address worth knowing. */
  compact(): void {
    this.flush();
    this.close();
    if (this.#isCompact) return;
    const kept = [...this.entries.values()].filter((entry) => entry.partial || this.resolve(entry.url));
    for (const entry of kept) {
      if (entry.file) entry.file.at = undefined;
      else entry.path = entry.disk = undefined;
    }
    this.#rewrite(kept);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #rewrite(entries: readonly UrlRecord[]): void {
    const descriptor = openSync(`${this.#file}.new`, 'w');
    try {
      appendFileSync(descriptor, writeStored(HEAD, this.head as RecordsHeader));
      for (let done = 0; done < entries.length; done += 1000) {
        appendFileSync(
          descriptor,
          entries
            .slice(done, done + 1000)
            .map((entry) => `${JSON.stringify(entry)}\n`)
            .join(''),
        );
      }
      if (entries.length > 0) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameFile(`${this.#file}.new`, this.#file);
    this.#exists = true;
  }
}
