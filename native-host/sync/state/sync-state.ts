import { join } from 'node:path';
import * as v from 'valibot';
import { codeOf } from '../../../shared/trouble.ts';
import { digest } from '../../files/digest.ts';
import { DATA_FOLDER } from '../../files/folders.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';
import { waitIfSoon } from './file-state.ts';

export const SYNC_FOLDER: string = join(DATA_FOLDER, 'sync');

/** A file as it was when last synced: its size, its hash and each side's stamp. An empty one is unknown. */
export interface SyncedFile {
  readonly size: number;
  readonly hash: string;
  readonly local: string;
  readonly remote: string;
}

const stateSchema = v.object({
  between: v.array(v.string()),
  folders: v.array(v.string()),
  files: v.array(v.tuple([v.string(), v.number(), v.string(), v.string(), v.string()])),
});
const STATE = { name: 'sitewake-sync', version: 1, schema: stateSchema };

export function keyOf(...parts: readonly string[]): string {
  return digest(parts.join('\n'), 32);
}

/** What earlier runs synced. Losing it is safe: the next run compares by content and deletes nothing unasked. */
export class SyncState {
  readonly key: string;
  readonly files = new Map<string, SyncedFile>();
  readonly folders = new Set<string>();
  readonly #file: string;
  /** Remote stamps that are good only once the clock has passed the given moment. */
  readonly #stableAt = new Map<string, number>();
  #isChanged = false;
  #saving: Promise<unknown> = Promise.resolve();

  constructor(private readonly between: string[]) {
    this.key = keyOf(...between);
    this.#file = join(SYNC_FOLDER, `${this.key}.json`);
  }

  async load(warn: (text: string) => void): Promise<void> {
    try {
      const { files = [], folders = [] } = (await readStoredFile(STATE, this.#file)) ?? {};
      for (const [path, size, hash, local, remote] of files) this.files.set(path, { size, hash, local, remote });
      for (const folder of folders) this.folders.add(folder);
    } catch (error) {
      if (codeOf(error) !== 'wrong-format' && codeOf(error) !== 'invalid') throw error;
      warn(`${this.#file} is damaged, so this run compares the files afresh, as a first run does.`);
    }
  }

  record(path: string, now: SyncedFile, remoteStableAt = 0): void {
    const old = this.files.get(path);
    if (old?.size === now.size && old.hash === now.hash && old.local === now.local && old.remote === now.remote) return;
    this.files.set(path, now);
    if (remoteStableAt) this.#stableAt.set(path, remoteStableAt);
    this.#isChanged = true;
  }

  forget(path: string): void {
    if (this.files.delete(path)) this.#isChanged = true;
  }

  recordFolder(path: string, isOnBothSides: boolean): void {
    if (this.folders.has(path) === isOnBothSides) return;
    if (isOnBothSides) this.folders.add(path);
    else this.folders.delete(path);
    this.#isChanged = true;
  }

  /** The save that ends a run. */
  async close(): Promise<void> {
    let latest = 0;
    for (const moment of this.#stableAt.values()) latest = Math.max(latest, moment);
    await waitIfSoon(latest);
    this.#isChanged ||= latest > 0;
    await this.save();
  }

  /** Saves run one after another. */
  save(): Promise<void> {
    const saved = this.#saving.then(() => this.#write());
    this.#saving = saved.catch(() => {
      this.#isChanged = true;
    });
    return saved;
  }

  async #write(): Promise<void> {
    if (!this.#isChanged) return;
    this.#isChanged = false;
    const now = Date.now();
    const files: v.InferOutput<typeof stateSchema>['files'] = [];
    for (const [path, { size, hash, local, remote }] of this.files) {
      files.push([path, size, hash, local, (this.#stableAt.get(path) ?? 0) > now ? '' : remote]);
    }
    await writeStoredFile(STATE, this.#file, { between: this.between, folders: [...this.folders], files });
  }
}
