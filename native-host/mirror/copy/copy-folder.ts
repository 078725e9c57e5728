import { hash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Trouble } from '../../../shared/trouble.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';
import { isPrivate, makePrivate } from '../../files/private.ts';
import { renameFile } from '../../files/rename.ts';
import { Trash } from '../../files/trash.ts';
import { contentHash, contentHashOf, fingerprintOf, isIntact } from './integrity.ts';
import { LinkIndex } from './link-index.ts';
import { type NamingFacts, preferredName } from './local-name.ts';
import { FRONT_PAGE, PathAllocator } from './path-allocator.ts';
import { CopyRecords, type Fingerprint, type SavedFile, STATE_FOLDER, type UrlRecord } from './records.ts';

/** Bytes, or the path of a finished download. */
export type FileContent = Uint8Array | string;

/**
 * The folder of one copy. Its files are written synchronously: for many small ones that is several times as quick as
 * the thread pool.
 */
export class CopyFolder {
  readonly records: CopyRecords;
  readonly names: PathAllocator<UrlRecord>;
  readonly linkIndex: LinkIndex;
  readonly trash: Trash;
  /** Saved files that no longer hold what Sitewake wrote. */
  readonly damaged = new Set<UrlRecord>();
  /** Called just before a saved file is replaced by a newer one, or removed. */
  onReplace?: (entry: UrlRecord) => void;
  readonly #incoming: string;
  /** An earlier run reserved a path for these, but saved no file. */
  readonly #reserved = new Set<UrlRecord>();
  readonly #madeFolders = new Set<string>();

  /** With `keepPrivate`, other users may read none of the copy's files. */
  constructor(
    readonly folder: string,
    private readonly shortNames: boolean,
    private readonly keepPrivate: boolean,
    jobId?: string,
  ) {
    this.records = new CopyRecords(folder);
    this.names = new PathAllocator(folder, shortNames);
    this.linkIndex = new LinkIndex(folder);
    this.trash = new Trash(folder, { jobId });
    this.#incoming = join(folder, STATE_FOLDER, 'incoming');
  }

  async open(): Promise<void> {
    const { head, entries } = await this.records.load((path, entry) => this.names.assign(path, entry));
    if (head && head.shortNames !== this.shortNames) {
      const [made, asked] = head.shortNames ? ['8.3', 'long'] : ['long', '8.3'];
      throw new Trouble(
        'other-names',
        `The copy in ${this.folder} has ${made} names. For ${asked} names, choose another folder.`,
      );
    }
    for (const entry of entries.values()) {
      if (entry.file) await this.#inspect(entry);
      if (entry.path && !entry.file) this.#reserved.add(entry);
    }
    await this.linkIndex.load();
    mkdirSync(this.#incoming, { recursive: true });
    if (this.keepPrivate) makePrivate(dirname(this.#incoming));
    const resumable = new Set([...entries.values()].flatMap(({ url, partial }) => (partial ? this.incoming(url) : [])));
    for (const name of readdirSync(this.#incoming)) {
      if (!resumable.has(join(this.#incoming, name))) rmSync(join(this.#incoming, name), { recursive: true });
    }
  }

  async #inspect(entry: UrlRecord): Promise<void> {
    const stats = this.#stat(entry.path);
    if (!stats?.isFile()) {
      entry.file = undefined;
      return;
    }
    const file = join(this.folder, entry.path ?? '');
    if (this.keepPrivate) makePrivate(file);
    if (!(await isIntact(entry, file, stats, this.records.writtenAt))) {
      this.damaged.add(entry);
      // No file has this size, so it stays damaged until it is saved again.
      if (!entry.disk) this.records.update(entry, 'disk', { size: -1, mtime: 0, hash: '' });
    } else if (entry.disk?.mtime !== Math.floor(stats.mtimeMs)) {
      // The copy has moved to another disk, or is from the first release. The next run need not read the file.
      const known = entry.disk?.hash ?? (entry.file?.links ? undefined : entry.file?.hash);
      this.records.update(entry, 'disk', fingerprintOf(file, known ?? (await contentHashOf(file))));
    }
  }

  /** Gives the host whose files lie at the top of the copy. The first address decides. */
  homeHost(url: string): string {
    this.records.head ??= { home: new URL(url).host, shortNames: this.shortNames };
    return this.records.head.home;
  }

  /** Gives the entry's path if its suffix still suits, and otherwise a new one. Only a `front` page may be index.html. */
  pathFor(entry: UrlRecord, facts: NamingFacts, front = false): string {
    const preferred = preferredName(facts, this.homeHost(facts.url), this.shortNames);
    const isFront =
      front && preferred.folders.length === 0 && preferred.stem === 'index' && /^\.html?$/.test(preferred.suffix);
    const hasSuffix = preferred.suffix ? entry.path?.endsWith(preferred.suffix) : !/\.html?$/.test(entry.path ?? '');
    const suits = hasSuffix && (entry.file || !facts.fileName);
    if (entry.path && (suits || (isFront && entry.path === FRONT_PAGE)) && this.names.ownerOf(entry.path) === entry)
      return entry.path;
    return this.names.claim(isFront ? { ...preferred, suffix: '.html' } : preferred, entry, entry.url, isFront);
  }

  /** The folder in which the file of an address would lie, with its closing slash. */
  folderFor(url: string): string {
    const { folders } = preferredName({ url, kind: 'page', contentType: '' }, this.homeHost(url), this.shortNames);
    return folders.map((name) => `${name}/`).join('');
  }

  /** As `pathFor`, for a file that is about to be written. The user may have put one there since the name was given. */
  freePathFor(entry: UrlRecord, facts: NamingFacts, front = false): string {
    for (;;) {
      const path = this.pathFor(entry, facts, front);
      const isKnownFree = (entry.file && path === entry.path) || !(front || this.#reserved.has(entry));
      if (isKnownFree || !this.#stat(path)) return path;
      this.names.assign(path, undefined);
    }
  }

  /** The file that it replaces goes to the trash. */
  async save(entry: UrlRecord, path: string, file: SavedFile, content: FileContent): Promise<void> {
    const old = entry.file && entry.path;
    if (old) {
      await this.trash.keep(old);
      this.onReplace?.(entry);
    }
    const [source, disk] =
      typeof content === 'string'
        ? [content, fingerprintOf(content, file.hash ?? (await contentHashOf(content)))]
        : this.#writeTemporary(content);
    const saved = { url: entry.url, path, file, disk, to: undefined, partial: undefined };
    // After a kill, a record may lack its file or lag behind it, but never promise a newer one than there is.
    if (old === path) this.#moveIntoPlace(source, path);
    this.records.note(saved);
    if (old !== path) this.#moveIntoPlace(source, path);
    Object.assign(entry, saved);
    this.damaged.delete(entry);
    if (old && old !== path) this.#unlink(old);
  }

  /** Saves a file that Sitewake itself makes, unless it is there already. `facts.url` is a path on the home site. */
  async saveOwn(url: string, facts: NamingFacts, bytes: Uint8Array): Promise<string | undefined> {
    const entry = this.records.entryFor(url);
    const digest = contentHash(bytes);
    if (entry.file?.hash === digest && !this.damaged.has(entry)) return entry.path;
    const path = this.freePathFor(entry, { ...facts, url: `http://${this.records.head?.home}${facts.url}` }, true);
    await this.save(entry, path, { type: facts.contentType, kind: 'other', hash: digest }, bytes);
    return path;
  }

  /** Replaces a file whose links alone have changed, without using the trash. */
  rewrite(entry: UrlRecord, bytes: Uint8Array): void {
    // A new fingerprint would hide the damage.
    if (!entry.path || this.damaged.has(entry)) return;
    const [source, disk] = this.#writeTemporary(bytes);
    if (isPrivate(join(this.folder, entry.path))) makePrivate(source);
    this.records.update(entry, 'disk', disk);
    this.#moveIntoPlace(source, entry.path);
  }

  read(path: string): Buffer {
    return readFileSync(join(this.folder, path));
  }

  async remove(entry: UrlRecord): Promise<void> {
    if (!entry.path) return;
    await this.trash.keep(entry.path, 'deleted');
    this.onReplace?.(entry);
    this.#unlink(entry.path);
    this.records.update(entry, 'file', undefined);
  }

  /** The temporary file of a download. */
  incoming(url: string): string {
    return join(this.#incoming, hash('sha1', url));
  }

  #writeTemporary(bytes: Uint8Array): [file: string, disk: Fingerprint] {
    const file = join(this.#incoming, 'page');
    writeFileSync(file, bytes);
    return [file, fingerprintOf(file, contentHash(bytes))];
  }

  #moveIntoPlace(source: string, path: string): void {
    const target = join(this.folder, path);
    const folder = dirname(target);
    if (!this.#madeFolders.has(folder))
      mkdirSync(folder, { recursive: true, mode: this.keepPrivate ? 0o700 : undefined });
    if (this.keepPrivate) makePrivate(source);
    this.#madeFolders.add(folder);
    // The next run can only read the file's links back if their paths are on record.
    this.records.flush();
    renameFile(source, target);
  }

  #unlink(path: string): void {
    rmSync(join(this.folder, path), { force: true });
    this.#madeFolders.clear();
    try {
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) rmdirSync(join(this.folder, folder));
    } catch {
      // The folder is not empty.
    }
  }

  #stat(path = ''): Stats | undefined {
    // It throws when a file stands where one of its folders was.
    return tryOrUndefined(() => lstatSync(join(this.folder, path), { throwIfNoEntry: false }));
  }
}
