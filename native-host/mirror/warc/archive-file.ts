import {
  appendFileSync,
  closeSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
  rmSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as v from 'valibot';
import { readStored, writeStored } from '../../../shared/stored-format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { Journal } from '../../files/journal.ts';
import { makePrivate } from '../../files/private.ts';
import { infoRecord } from './records.ts';

/** `start` is the archive's first record in base64, by which it is told from any other file. */
const HEADER = { name: 'sitewake-warc-journal', version: 1, schema: v.object({ start: v.string() }) };

const text = v.optional(v.string());
const captureSchema = v.object({
  url: v.string(),
  id: v.string(),
  date: v.string(),
  digest: v.string(),
  etag: text,
  modified: text,
});
/** A whole response with status 200 that the archive holds. */
export type Capture = v.InferOutput<typeof captureSchema>;

/** The archive is whole up to `end`. With `closed`, a run ended there, so what follows is not a torn record. */
const entrySchema = v.object({ end: v.number(), capture: v.optional(captureSchema), closed: v.optional(v.boolean()) });
const lineSchema = v.pipe(v.string(), v.parseJson(), entrySchema);

/** A WARC file that only grows. A journal notes how far it is whole, so that a record torn by a kill can be cut off. */
export class ArchiveFile {
  /** The newest capture of each address. */
  readonly captures = new Map<string, Capture & { readonly end: number }>();
  readonly #journal: Journal;
  #descriptor = -1;
  #committed = 0;
  /** For a file that this run began, its size without any exchange. */
  #emptySize?: number;

  constructor(
    readonly path: string,
    journalPath: string,
  ) {
    this.#journal = new Journal(journalPath);
  }

  async open(keepPrivate: boolean): Promise<void> {
    mkdirSync(dirname(this.path), { recursive: true });
    this.#descriptor = openSync(this.path, 'a+', keepPrivate ? 0o600 : undefined);
    try {
      const stats = fstatSync(this.#descriptor);
      if (!stats.isFile()) throw new Trouble('unwritable', `${this.path} is not a file. Give the WARC a file name.`);
      if (stats.size > 0) await this.#recover(stats.size);
      if (keepPrivate) makePrivate(this.path);
      ftruncateSync(this.#descriptor, this.#committed);
      if (this.#committed === 0) this.#begin();
      this.commit();
    } catch (error) {
      closeSync(this.#descriptor);
      throw error;
    }
  }

  #begin(): void {
    const start = gzipSync(infoRecord());
    this.#journal.replace(writeStored(HEADER, { start: start.toString('base64') }), []);
    this.write(start);
    this.#emptySize = start.length;
  }

  async #recover(size: number): Promise<void> {
    let start: Buffer | undefined;
    let isClosed = false;
    await this.#journal.read((line) => {
      const entry = start && v.safeParse(lineSchema, line);
      start ??= Buffer.from(readStored(HEADER, line, this.#journal.path).start, 'base64');
      if (!entry?.success) return;
      const { end, capture, closed = false } = entry.output;
      isClosed = closed && end <= size;
      if (end > size) return;
      this.#committed = end;
      if (capture) this.captures.set(capture.url, { ...capture, end });
    });
    const found = Buffer.alloc(Math.min(size, start?.length ?? 0));
    readSync(this.#descriptor, found, 0, found.length, 0);
    if (!start?.subarray(0, found.length).equals(found)) {
      const advice = 'Choose another name for the WARC, or move that file away.';
      throw new Trouble('unwritable', `${this.path} is there already, and is not this copy's archive. ${advice}`);
    }
    if (isClosed) this.#committed = size;
    // Lines past the end of a file that was cut short must not count once it has grown again.
    const entries = [...this.captures.values()].map(({ end, ...capture }) => ({ end, capture }));
    this.#journal.replace(writeStored(HEADER, { start: start.toString('base64') }), [
      ...entries.sort((a, b) => a.end - b.end),
      { end: this.#committed },
    ]);
  }

  write(bytes: Uint8Array): void {
    appendFileSync(this.#descriptor, bytes);
  }

  /** What has been written so far is whole. */
  commit(capture?: Capture): void {
    const end = fstatSync(this.#descriptor).size;
    this.#journal.append(`${JSON.stringify({ end, capture })}\n`);
    this.#committed = end;
    if (capture) this.captures.set(capture.url, { ...capture, end });
  }

  /** Drops what was not committed, and a new file that holds no exchange. Gives whether the file stays. */
  close(): boolean {
    try {
      ftruncateSync(this.#descriptor, this.#committed);
      fsyncSync(this.#descriptor);
      this.#journal.append(`${JSON.stringify({ end: this.#committed, closed: true })}\n`);
    } finally {
      closeSync(this.#descriptor);
      this.#journal.close();
    }
    if (this.#committed !== this.#emptySize) return true;
    for (const path of [this.path, this.#journal.path]) rmSync(path);
    return false;
  }
}
