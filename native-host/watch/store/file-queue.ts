import { readFileSync } from 'node:fs';
import { unlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readStored, type StoredFormat } from '../../../shared/stored-format.ts';
import { namesIn } from '../../files/paths.ts';
import { writeStoredFile } from '../../files/stored-file.ts';

/** A queue on disk, with one JSON file for each item. */
export class FileQueue<Item extends { readonly id: string }> {
  constructor(
    readonly folder: string,
    private readonly format: StoredFormat<Item>,
  ) {}

  /** It replaces an item of the same id. */
  put(item: Item): Promise<void> {
    return writeStoredFile(this.format, this.#fileOf(item), item);
  }

  remove(item: Item): Promise<void> {
    return unlink(this.#fileOf(item));
  }

  read(id: string): Item {
    const file = this.#fileOf({ id });
    return readStored(this.format, readFileSync(file, 'utf8'), file);
  }

  /** Yields the items in the order of their ids. An unreadable file is reported, left in place and skipped. */
  async *items(onUnreadable: (error: unknown) => void): AsyncIterable<Item> {
    const names = await namesIn(this.folder);
    for (const name of names.filter((each) => each.endsWith('.json')).sort()) {
      try {
        yield this.read(basename(name, '.json'));
      } catch (error) {
        onUnreadable(error);
      }
    }
  }

  #fileOf({ id }: Pick<Item, 'id'>): string {
    return join(this.folder, `${id}.json`);
  }
}
