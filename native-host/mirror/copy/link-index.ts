import { join } from 'node:path';
import * as v from 'valibot';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import { VERSION } from '../../../shared/identity.ts';
import { LINK_KINDS } from '../../../shared/links/reference.ts';
import { writeStored } from '../../../shared/stored-format.ts';
import { readStoredFile } from '../../files/stored-file.ts';
import { writeAtomically } from '../../files/write.ts';
import { STATE_FOLDER, type UrlRecord } from './records.ts';

/** `target` is a path within the copy, or an address on the web. */
const linkSchema = v.object({ target: v.string(), kind: v.picklist(LINK_KINDS), needed: v.boolean() });
export type IndexedLink = v.InferOutput<typeof linkSchema>;

/** For each path, `pages` has the hash of its file and the positions of its links in `links`, with commas between. */
const FORMAT = {
  name: 'sitewake-links',
  version: 1,
  schema: v.object({
    release: v.string(),
    links: v.array(linkSchema),
    pages: v.array(v.tuple([v.string(), v.string(), v.string()])),
  }),
};

/** These bound its memory. The documents beyond them are read from disk. */
const MAX = { pages: 20_000, links: 40_000 } as const;

/**
 * The links of a copy's saved documents, which spares an update from reading those that are unchanged. It is only a
 * cache: an entry counts while its file has the same hash, and a missing or unreadable index is made again.
 */
export class LinkIndex {
  readonly #file: string;
  /** Each link once, since the pages of a site share most of them. */
  readonly #byTarget = new Map<string, IndexedLink[]>();
  readonly #pages = new Map<string, { readonly hash: string; readonly links: readonly IndexedLink[] }>();
  #hasChanged = false;

  constructor(folder: string) {
    this.#file = join(folder, STATE_FOLDER, 'links.json');
  }

  async load(): Promise<void> {
    const stored = await readStoredFile(FORMAT, this.#file).catch(() => undefined);
    // Another release may find other links in the same file.
    if (stored?.release !== VERSION) return;
    const known = stored.links.map((link) => this.#shared(link));
    for (const [path, hash, positions] of stored.pages) {
      const links = positions ? positions.split(',').map((position) => known[Number(position)]) : [];
      if (links.every((link) => link !== undefined)) this.#pages.set(path, { hash, links });
    }
  }

  get({ path = '', disk }: UrlRecord): readonly IndexedLink[] | undefined {
    const page = this.#pages.get(path);
    return page && page.hash === disk?.hash ? page.links : undefined;
  }

  /** Call it once the record describes the file that has these links. */
  set(entry: UrlRecord, links: readonly IndexedLink[]): void {
    const { path, disk } = entry;
    if (!path || !disk || this.get(entry)) return;
    if (this.#pages.size >= MAX.pages || this.#byTarget.size >= MAX.links) return;
    this.#pages.set(path, { hash: disk.hash, links: [...new Set(links.map((link) => this.#shared(link)))] });
    this.#hasChanged = true;
  }

  /** Keeps only what describes the files of `entries`. */
  async save(entries: Iterable<UrlRecord>): Promise<void> {
    if (!this.#hasChanged) return;
    const positions = new Map<IndexedLink, number>();
    const positionOf = (link: IndexedLink): number => getOrCreate(positions, link, () => positions.size);
    const pages: [string, string, string][] = [];
    for (const entry of entries) {
      const links = entry.file && this.get(entry);
      if (links) pages.push([entry.path ?? '', entry.disk?.hash ?? '', links.map(positionOf).join()]);
    }
    const text = writeStored(FORMAT, { release: VERSION, links: [...positions.keys()], pages });
    await writeAtomically(this.#file, text, { secret: true, durable: false }).catch(() => undefined);
  }

  #shared(link: IndexedLink): IndexedLink {
    const variants = getOrCreate(this.#byTarget, link.target, () => []);
    for (const known of variants) if (known.kind === link.kind && known.needed === link.needed) return known;
    variants.push(link);
    return link;
  }
}
