import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { SITEWAKE, start } from './command.ts';
import { need } from './prerequisites.js';
import { scratch } from './scratch.ts';

/** A home on a real file system of `size`. Commands know it as `home`, and the test reads and writes it at `seen`. */
export async function smallDisk(size: string) {
  need('user namespaces');
  const home = scratch();
  const mount = `mount -t tmpfs -o size=${size} none "$0"; echo mounted; exec cat`;
  const holder = start('unshare', ['-rm', 'sh', '-ec', mount, home]);
  onTestFinished(() => void holder.child.stdin.end());
  await expect.poll(() => holder.output.stdout, { interval: 5 }).toContain('mounted');
  const seen = `/proc/${holder.child.pid}/root${home}`;
  const filler = join(seen, 'filler');
  const enter = ['-t', String(holder.child.pid), '-U', '-m', '--preserve-credentials', `--wd=${seen}`];
  return {
    home,
    seen,
    launcher: ['nsenter', ...enter],
    sitewake: (args: string[]) => start('nsenter', [...enter, process.execPath, SITEWAKE, ...args], { home }),
    /** Takes all the room but `spare` bytes. */
    fill(spare = 0) {
      appendFileSync(`${filler}-spare`, Buffer.alloc(spare));
      expect(() => appendFileSync(filler, Buffer.alloc(16e6))).toThrow('ENOSPC');
      rmSync(`${filler}-spare`);
    },
    free: () => rmSync(filler),
  };
}
