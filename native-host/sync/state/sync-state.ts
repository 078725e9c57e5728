import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as v from 'valibot';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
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

/** How every state file begins. */
export const STATE_START: string = `{"format":"${STATE.name}"`;

function isRemainsOfState(text: string): boolean {
  return text.includes(`"${STATE.name}"`) || STATE_START.startsWith(text.trim()) || text.trim() === '{}';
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

  readonly #between: string[];

  /**
   * `target` is the server's address, with whatever else tells two syncs of one folder apart. A state in the user's own
   * `portableFile` belongs to no local folder, and holds only a digest of the address.
   */
  constructor(
    local: string,
    target: readonly string[],
    private readonly portableFile?: string,
  ) {
    this.#between = portableFile === undefined ? [local, ...target] : [keyOf(...target)];
    this.key = keyOf(...this.#between);
    this.#file = portableFile ?? join(SYNC_FOLDER, `${this.key}.json`);
  }

  async load(warn: (text: string) => void): Promise<void> {
    try {
      const { between = this.#between, files = [], folders = [] } = (await readStoredFile(STATE, this.#file)) ?? {};
      if (this.portableFile !== undefined && keyOf(...between) !== this.key) {
        const advice = 'Give each its own file, or delete this one to start afresh.';
        throw new Trouble('bad-call', `${this.#file} is the state of another server, user or folder. ${advice}`);
      }
      for (const [path, size, hash, local, remote] of files) this.files.set(path, { size, hash, local, remote });
      for (const folder of folders) this.folders.add(folder);
    } catch (error) {
      if (codeOf(error) !== 'wrong-format' && codeOf(error) !== 'invalid') throw error;
      // A mistyped name must not cost the user the file that has it.
      if (this.portableFile !== undefined && !isRemainsOfState(await readFile(this.#file, 'latin1')))
        throw new Trouble('bad-call', `${this.#file} is not a sync's state, and would be lost. Name another file.`);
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
    // A stamp that is left out costs the next run a download, which a portable state is there to avoid.
    await (this.portableFile === undefined ? waitIfSoon(latest) : sleep(Math.max(0, latest - Date.now() + 2)));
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
    await writeStoredFile(STATE, this.#file, { between: this.#between, folders: [...this.folders], files });
  }
}
