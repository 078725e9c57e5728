import { readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { crc32 } from 'node:zlib';
import * as v from 'valibot';
import { EMPTY_INDEX, type InvertedIndex } from '../../shared/search/inverted-index.ts';
import { readStored, writeStored } from '../../shared/stored-format.ts';
import { namesIn } from '../files/paths.ts';
import { writeAtomically } from '../files/write.ts';

const pageSchema = v.object({
  path: v.string(),
  url: v.optional(v.string()),
  title: v.string(),
  length: v.number(),
  /** The size and time of its file when that was read. */
  stamp: v.string(),
});
export type IndexedPage = v.InferOutput<typeof pageSchema>;

/** `sizes` are those of the parts that follow: the terms, their starts, the postings, and each page's text. */
const HEADER = {
  name: 'sitewake-search',
  version: 1,
  schema: v.object({ pages: v.array(pageSchema), sizes: v.array(v.number()) }),
};

export interface StoredIndex {
  readonly pages: readonly IndexedPage[];
  readonly index: InvertedIndex;
  /** The text of each page, deflated. */
  readonly texts: readonly Uint8Array[];
}

const CHECKSUM_BYTES = 4;
const NO_INDEX: StoredIndex = { pages: [], index: EMPTY_INDEX, texts: [] };

/** An index can always be made again, so one that is missing, damaged or of another version counts as empty. */
export async function readIndexFile(file: string): Promise<StoredIndex> {
  try {
    const bytes = await readFile(file);
    const end = bytes.length - CHECKSUM_BYTES;
    if (crc32(bytes.subarray(0, end)) !== bytes.readUInt32LE(end)) return NO_INDEX;
    let at = bytes.indexOf('\n') + 1;
    const { pages, sizes } = readStored(HEADER, bytes.toString('utf8', 0, at), file);
    const [terms, starts, postings, ...texts] = sizes.map((size) => {
      at += size;
      return bytes.subarray(at - size, at);
    });
    // Copying puts the numbers on a boundary of four bytes.
    const numbers = (part: Uint8Array = new Uint8Array()): Uint32Array => new Uint32Array(new Uint8Array(part).buffer);
    const index = {
      terms: terms?.length ? terms.toString().split('\n') : [],
      starts: numbers(starts),
      postings: numbers(postings),
    };
    return { pages, index, texts };
  } catch {
    return NO_INDEX;
  }
}

/** The file has its folder to itself, which is cleared of what a killed search left. */
export async function writeIndexFile(file: string, { pages, index, texts }: StoredIndex): Promise<void> {
  const bytesOf = ({ buffer, byteOffset, byteLength }: Uint32Array): Uint8Array =>
    new Uint8Array(buffer, byteOffset, byteLength);
  const parts = [Buffer.from(index.terms.join('\n')), bytesOf(index.starts), bytesOf(index.postings), ...texts];
  const header = writeStored(HEADER, { pages: [...pages], sizes: parts.map(({ length }) => length) });
  const bytes = Buffer.concat([Buffer.from(header), ...parts, Buffer.alloc(CHECKSUM_BYTES)]);
  const end = bytes.length - CHECKSUM_BYTES;
  bytes.writeUInt32LE(crc32(bytes.subarray(0, end)), end);
  await writeAtomically(file, bytes, { secret: true, durable: false });
  for (const name of await namesIn(dirname(file))) if (name !== basename(file)) await rm(join(dirname(file), name));
}
