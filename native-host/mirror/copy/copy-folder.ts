import { hash } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync, type Stats, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Trouble } from '../../../shared/trouble.ts';
import { isPrivate, makePrivate } from '../../files/private.ts';
import { renameFile } from '../../files/rename.ts';
import { Trash } from '../../files/trash.ts';
import { fingerprintOf, hashOf, isIntact } from './integrity.ts';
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
  readonly folder: string;
  readonly records: CopyRecords;
  readonly names: PathAllocator<UrlRecord>;
  readonly trash: Trash;
  /** Saved files that no longer hold what Sitewake wrote. */
  readonly damaged = new Set<UrlRecord>();
  readonly #short: boolean;
  readonly #private: boolean;
  readonly #incoming: string;
  /** An earlier run gave these a name, but there is no file of ours. */
  readonly #promised = new Set<UrlRecord>();
  readonly #madeFolders = new Set<string>();

  /** With `keepPrivate`, other users may read none of the copy's files. */
  constructor(folder: string, shortNames: boolean, keepPrivate: boolean) {
    this.folder = folder;
    this.records = new CopyRecords(folder);
    this.names = new PathAllocator(folder, shortNames);
    this.trash = new Trash(folder);
    this.#short = shortNames;
    this.#private = keepPrivate;
    this.#incoming = join(folder, STATE_FOLDER, 'incoming');
  }

  async open(): Promise<void> {
    const { head, entries } = await this.records.load((path, entry) => this.names.assign(path, entry));
    if (head && head.shortNames !== this.#short) {
      const [made, asked] = head.shortNames ? ['8.3', 'long'] : ['long', '8.3'];
      throw new Trouble(
        'other-names',
        `The copy in ${this.folder} has ${made} names. For ${asked} names, choose another folder.`,
      );
    }
    for (const entry of entries.values()) {
      if (entry.file) await this.#inspect(entry);
      if (entry.path && !entry.file) this.#promised.add(entry);
    }
    mkdirSync(this.#incoming, { recursive: true });
    if (this.#private) makePrivate(dirname(this.#incoming));
    const resumable = new Set([...entries.values()].flatMap(({ url, partial }) => (partial ? this.incoming(url) : [])));
    for (const name of readdirSync(this.#incoming)) {
      if (!resumable.has(join(this.#incoming, name))) rmSync(join(this.#incoming, name), { recursive: true });
    }
  }

  async #inspect(entry: UrlRecord): Promise<void> {
    const stats = this.#look(entry.path);
    if (!stats?.isFile()) {
      entry.file = undefined;
      return;
    }
    const file = join(this.folder, entry.path ?? '');
    if (this.#private) makePrivate(file);
    if (!(await isIntact(entry, file, stats, this.records.writtenAt))) {
      this.damaged.add(entry);
      // No file has this size, so it stays damaged until it is saved again.
      if (!entry.disk) this.records.note(Object.assign(entry, { disk: { size: -1, mtime: 0, hash: '' } }));
    } else if (entry.disk?.mtime !== Math.floor(stats.mtimeMs)) {
      // The copy has moved to another disk, or is from the first release. The next run need not read the file.
      const known = entry.disk?.hash ?? (entry.file?.links ? undefined : entry.file?.hash);
      entry.disk = fingerprintOf(file, known ?? (await hashOf(file)));
      this.records.note(entry);
    }
  }

  /** The first address to be named decides whose files lie at the top. */
  settleAt(url: string): string {
    this.records.head ??= { home: new URL(url).host, shortNames: this.#short };
    return this.records.head.home;
  }

  /** Gives the entry a path that suits the subject. That is the one it has, if it can be. */
  name(entry: UrlRecord, subject: NamingFacts, front = false): string {
    const wish = preferredName(subject, this.settleAt(subject.url), this.#short);
    const isFront = front && wish.folders.length === 0 && wish.stem === 'index' && /^\.html?$/.test(wish.suffix);
    const hasSuffix = wish.suffix ? entry.path?.endsWith(wish.suffix) : !/\.html?$/.test(entry.path ?? '');
    const suits = hasSuffix && (entry.file || !subject.fileName);
    if (entry.path && (suits || (isFront && entry.path === FRONT_PAGE)) && this.names.ownerOf(entry.path) === entry)
      return entry.path;
    return this.names.claim(isFront ? { ...wish, suffix: '.html' } : wish, entry, entry.url, isFront);
  }

  /** As `name`, for a file that is about to be written. The user may have put one there since the name was given. */
  freeName(entry: UrlRecord, subject: NamingFacts, front = false): string {
    for (;;) {
      const path = this.name(entry, subject, front);
      const isSure = (entry.file && path === entry.path) || !(front || this.#promised.has(entry));
      if (isSure || !this.#look(path)) return path;
      this.names.assign(path, undefined);
    }
  }

  /** What was there before goes to the trash. */
  async save(entry: UrlRecord, path: string, file: SavedFile, content: FileContent): Promise<void> {
    const old = entry.file && entry.path;
    if (old) await this.trash.keep(old);
    const [source, disk] =
      typeof content === 'string'
        ? [content, fingerprintOf(content, file.hash ?? (await hashOf(content)))]
        : this.#stage(content);
    const saved = { url: entry.url, path, file, disk, to: undefined, partial: undefined };
    // After a kill, a record may lack its file or lag behind it, but never promise a newer one than there is.
    if (old === path) this.#place(source, path);
    this.records.note(saved);
    if (old !== path) this.#place(source, path);
    Object.assign(entry, saved);
    this.damaged.delete(entry);
    if (old && old !== path) this.#unlink(old);
  }

  /** Saves a file that Sitewake itself makes, unless it is there already. `subject.url` is a path on the home site. */
  async saveOwn(url: string, subject: NamingFacts, bytes: Uint8Array): Promise<string | undefined> {
    const entry = this.records.entryFor(url);
    const digest = hash('sha1', bytes, 'base64url');
    if (entry.file?.hash === digest && !this.damaged.has(entry)) return entry.path;
    const path = this.freeName(entry, { ...subject, url: `http://${this.records.head?.home}${subject.url}` }, true);
    await this.save(entry, path, { type: subject.contentType, kind: 'other', hash: digest }, bytes);
    return path;
  }

  /** For a change to links alone. */
  rewrite(entry: UrlRecord, bytes: Uint8Array): void {
    // A new fingerprint would hide the damage.
    if (!entry.path || this.damaged.has(entry)) return;
    const [source, disk] = this.#stage(bytes);
    if (isPrivate(join(this.folder, entry.path))) makePrivate(source);
    this.records.note(Object.assign(entry, { disk }));
    this.#place(source, entry.path);
  }

  read(path: string): Buffer {
    return readFileSync(join(this.folder, path));
  }

  async remove(entry: UrlRecord): Promise<void> {
    if (!entry.path) return;
    await this.trash.keep(entry.path, 'deleted');
    this.#unlink(entry.path);
    entry.file = undefined;
    this.records.note(entry);
  }

  /** Where a download gathers. */
  incoming(url: string): string {
    return join(this.#incoming, hash('sha1', url));
  }

  #stage(bytes: Uint8Array): [file: string, disk: Fingerprint] {
    const file = join(this.#incoming, 'page');
    writeFileSync(file, bytes);
    return [file, fingerprintOf(file, hash('sha1', bytes, 'base64url'))];
  }

  #place(source: string, path: string): void {
    const target = join(this.folder, path);
    const folder = dirname(target);
    if (!this.#madeFolders.has(folder)) mkdirSync(folder, { recursive: true, mode: this.#private ? 0o700 : undefined });
    if (this.#private) makePrivate(source);
    this.#madeFolders.add(folder);
    // The names that the file links to must be on record before it can be read back.
    this.records.flush();
    renameFile(source, target);
  }

  #unlink(path: string): void {
    rmSync(join(this.folder, path), { force: true });
    this.#madeFolders.clear();
    try {
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) rmdirSync(join(this.folder, folder));
    } catch {
      // It still holds something.
    }
  }

  #look(path = ''): Stats | undefined {
    try {
      return lstatSync(join(this.folder, path), { throwIfNoEntry: false });
    } catch {
      // A file stands where one of its folders was.
      return undefined;
    }
  }
}
