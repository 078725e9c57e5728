import { readFileSync } from 'node:fs';
import { mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';
import { namesIn } from './paths.ts';
import { ifMissing } from './system-error.ts';

/** Two processes that claim at the same moment both withdraw, so each tries again for this long. */
const TIE_BREAK_MS = 200;
let claims = 0;

/**
 * Runs `work` while no one else holds `folder`. A claim is a file named for its process, and wins when it is the only
 * living one, so reclaiming a dead process's lock cannot race. When it stays held, the Trouble's code is `locked`.
 */
export async function withLock<Result>(
  folder: string,
  what: string,
  work: () => Promise<Result>,
  { waitMs = 0 } = {},
): Promise<Result> {
  await mkdir(folder, { recursive: true });
  const claim = `${process.pid}.${++claims}`;
  const deadline = performance.now() + waitMs + TIE_BREAK_MS;
  for (;;) {
    let holder: number | undefined;
    await writeFile(join(folder, claim), '');
    try {
      holder = await lockHolder(folder, claim);
      if (holder === undefined) return await work();
    } finally {
      await rm(join(folder, claim), { force: true });
    }
    if (performance.now() > deadline) {
      throw new Trouble('locked', `${what} is in use by another run (process ${holder}). Try again when that is done.`);
    }
    await sleep(10 + Math.random() * 40);
  }
}

/** The living process that holds the lock, if any. It clears the claims of dead ones. */
export async function lockHolder(folder: string, ownClaim?: string): Promise<number | undefined> {
  const bootedAt = Date.now() - uptime() * 1000;
  for (const claim of await namesIn(folder)) {
    if (claim === ownClaim || !/^\d+\.\d+$/.test(claim)) continue;
    const pid = Number.parseInt(claim, 10);
    const file = await stat(join(folder, claim)).catch(ifMissing);
    if (!file) continue;
    // Process ids start over after a restart.
    if (file.mtimeMs > bootedAt - 5000 && isAlive(pid)) return pid;
    await rm(join(folder, claim), { force: true });
  }
  return undefined;
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false;
  }
  // A killed process still takes signals until its parent collects it, which in a container may be never.
  return !/\) [ZX] [^)]*$/.test(tryOrUndefined(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? '');
}
