import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { deflateRawSync, inflateRawSync } from 'node:zlib';
import pLimit from 'p-limit';
import { IndexBuilder, MAX_INDEXED_PAGES } from '../../shared/search/inverted-index.ts';
import { type SearchResults, search } from '../../shared/search/search.ts';
import { count } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { isFolder } from '../files/paths.ts';
import { ifMissing } from '../files/system-error.ts';
import { recordsFileOf, STATE_FOLDER } from '../mirror/copy/records.ts';
import { type CopyDocument, documentsIn, readDocument } from './documents.ts';
import { type IndexedPage, readIndexFile, type StoredIndex, writeIndexFile } from './index-file.ts';

/** Called before pages are read, which takes a while for many. */
type OnReading = (pages: number) => void;

/** Searches one copy. A mirror does nothing for the index: a search first reads the files that are new to it. */
export class CopySearch {
  readonly #inTurn = pLimit(1);
  #stored?: StoredIndex;
  /** The stamp of the mirror's records when the folder was last looked through. */
  #recordsStamp?: string;

  constructor(
    readonly folder: string,
    private readonly onReading?: OnReading,
  ) {}

  async search(query: string, limit?: number): Promise<SearchResults> {
    const { pages, index, texts } = await this.#inTurn(() => this.#refresh());
    const textOf = (page: number): string => inflateRawSync(texts[page] as Uint8Array).toString();
    return search({ pages, index, textOf }, query, limit);
  }

  async #refresh(): Promise<StoredIndex> {
    const { folder } = this;
    if (!isFolder(folder)) {
      const cause = existsSync(folder) ? `${folder} is a file.` : `There is no folder ${folder}.`;
      throw new Trouble('no-folder', `${cause} Give the copy's folder first, and then the words.`);
    }
    const records = statSync(recordsFileOf(folder), { throwIfNoEntry: false });
    const stamp = records && `${records.size} ${records.mtimeMs}`;
    if (this.#stored && stamp && stamp === this.#recordsStamp) return this.#stored;
    const file = join(folder, STATE_FOLDER, 'search', 'index');
    const before = this.#stored ?? (await readIndexFile(file));
    this.#stored = await updateIndex(before, folder, await documentsIn(folder), this.onReading);
    this.#recordsStamp = stamp;
    // A copy on a read-only disk can be searched too. Only the next start is slower.
    if (this.#stored !== before) await writeIndexFile(file, this.#stored).catch(() => undefined);
    return this.#stored;
  }
}

/** Gives `before` itself when no document has changed. */
async function updateIndex(
  before: StoredIndex,
  folder: string,
  documents: readonly CopyDocument[],
  onReading?: OnReading,
): Promise<StoredIndex> {
  if (documents.length > MAX_INDEXED_PAGES) {
    throw new Trouble(
      'too-large',
      `${folder} has more than ${count(MAX_INDEXED_PAGES, 'page')}, which is the limit of a search.`,
    );
  }
  const unread = new Map(documents.map((document) => [document.path, document]));
  const pages: IndexedPage[] = [];
  const texts: Uint8Array[] = [];
  const newNumbers = before.pages.map((page, number) => {
    const { stamp, url } = unread.get(page.path) ?? {};
    if (stamp !== page.stamp || url !== page.url) return -1;
    unread.delete(page.path);
    texts.push(before.texts[number] as Uint8Array);
    return pages.push(page) - 1;
  });
  if (unread.size === 0 && pages.length === before.pages.length) return before;

  onReading?.(unread.size);
  const builder = new IndexBuilder(before.index, newNumbers);
  for (const document of unread.values()) {
    // A mirror may be running, and remove the file meanwhile.
    const text = await readDocument(folder, document).catch(ifMissing);
    if (!text) continue;
    builder.add(pages.length, text);
    const { path, url, stamp } = document;
    pages.push({ path, url, stamp, title: [...text.title].join(''), length: text.body.length });
    // The copy frees the larger buffer that zlib hands out a part of.
    texts.push(new Uint8Array(deflateRawSync(`${text.body}\n${text.menus}`, { level: 1 })));
    await setImmediate();
  }
  return { pages, texts, index: builder.finish() };
}
