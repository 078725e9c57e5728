import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';
import { caseFoldedName } from '../../files/paths.ts';
import { type PreferredName, variantOf } from './local-name.ts';

export const FRONT_PAGE = 'index.html';

/** Something that Sitewake did not put there. */
const FOREIGN = Symbol('foreign');

/** Hands out the paths of one copy, so that no two are the same on any file system and none is the user's. */
export class PathAllocator<Owner extends object> {
  /** Keyed by `caseFoldedName`. A string value is a folder's path as spelled on disk. */
  readonly #taken = new Map<string, Owner | string | typeof FOREIGN>();
  readonly #listed = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly shortNames: boolean,
  ) {}

  ownerOf(path: string): Owner | undefined {
    const owner = this.#taken.get(caseFoldedName(path));
    return typeof owner === 'object' ? owner : undefined;
  }

  assign(path: string, owner: Owner | undefined): void {
    this.#taken.set(caseFoldedName(path), owner ?? FOREIGN);
  }

  /** Only the `front` page may take the name that opens the copy. */
  claim({ folders, stem, suffix }: PreferredName, owner: Owner, seed: string, front = false): string {
    const folder = folders.reduce((parent, name) => this.#claimFolder(parent, name), '');
    this.#noteExisting(folder);
    for (let attempt = 0; ; attempt++) {
      const path = folder + variantOf(stem, seed, attempt, this.shortNames && !front) + suffix;
      const key = caseFoldedName(path);
      if ((this.#taken.get(key) ?? owner) !== owner || (key === FRONT_PAGE && !front)) continue;
      this.#taken.set(key, owner);
      return path;
    }
  }

  /** Folders are written with their closing slash. Two that differ only in letter case become one. */
  #claimFolder(parent: string, name: string): string {
    this.#noteExisting(parent);
    for (let attempt = 0; ; attempt++) {
      const path = parent + variantOf(name, name, attempt, this.shortNames);
      const key = caseFoldedName(path);
      const known = this.#taken.get(key) ?? path;
      if (typeof known !== 'string' || key === FRONT_PAGE) continue;
      this.#taken.set(key, known);
      return `${known}/`;
    }
  }

  #noteExisting(folder: string): void {
    if (this.#listed.has(folder)) return;
    this.#listed.add(folder);
    // The folder may not exist yet. Any other error is reported when a file is written to it.
    for (const item of tryOrUndefined(() => readdirSync(join(this.root, folder), { withFileTypes: true })) ?? []) {
      const path = folder + item.name;
      // A link to a folder is not entered, since it may lead anywhere.
      if (!this.#taken.has(caseFoldedName(path)))
        this.#taken.set(caseFoldedName(path), item.isDirectory() ? path : FOREIGN);
    }
  }
}
