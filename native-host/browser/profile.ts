import { chmodSync, chownSync, mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { lstat, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';
import { isAlive } from '../files/lock.ts';
import { namesIn } from '../files/paths.ts';

const PREFIX = 'sitewake-browser-';
const REMOVAL = { recursive: true, force: true, maxRetries: 5 };

/** Chromium has no sandbox as root, so root runs it as `nobody`. */
export const BROWSER_USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

interface ThrowawayProfile {
  readonly folder: string;
  /** Synchronous, since it also runs as the process exits. */
  remove(): void;
}

/** A private folder for all that the browser writes. Its parent is named for this process, and stays ours. */
export function createProfile(): ThrowawayProfile {
  const parent = mkdtempSync(join(profilesFolder(), `${PREFIX}${process.pid}-`));
  const folder = join(parent, 'p');
  mkdirSync(folder, { mode: 0o700 });
  if (BROWSER_USER) {
    chmodSync(parent, 0o711);
    chownSync(folder, BROWSER_USER.uid, BROWSER_USER.gid);
  }
  // What cannot be removed now is swept up by the next run.
  return { folder, remove: () => tryOrUndefined(() => rmSync(parent, REMOVAL)) };
}

/** Removes this user's profiles whose run was killed. */
export async function sweepProfiles(): Promise<void> {
  const root = profilesFolder();
  for (const name of await namesIn(root).catch(() => [])) {
    const pid = name.startsWith(PREFIX) && Number.parseInt(name.slice(PREFIX.length), 10);
    if (!pid || isAlive(pid)) continue;
    const found = await lstat(join(root, name)).catch(() => undefined);
    if (found?.isDirectory() && found.uid === (process.getuid?.() ?? found.uid)) {
      await rm(join(root, name), REMOVAL).catch(() => undefined);
    }
  }
}

/** Root's own temporary folder may be closed to the browser's user. */
function profilesFolder(): string {
  return BROWSER_USER && !isOpenToAll(tmpdir()) ? '/tmp' : tmpdir();
}

function isOpenToAll(folder: string): boolean {
  const mode = statSync(folder, { throwIfNoEntry: false })?.mode ?? 0;
  return (mode & 0o001) !== 0 && (dirname(folder) === folder || isOpenToAll(dirname(folder)));
}
