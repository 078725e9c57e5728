import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLock } from '../../../native-host/files/lock.ts';
import { writeAtomically } from '../../../native-host/files/write.ts';
import { start } from '../../support/command.ts';
import { scratch } from '../../support/scratch.ts';

test('of many that want a lock, one has it at a time', async () => {
  const folder = scratch();
  let inside = 0;
  const counts = await Promise.all(
    Array.from({ length: 5 }, () =>
      withLock(
        folder,
        'It',
        async () => {
          inside++;
          await new Promise((done) => setTimeout(done, 5));
          return inside--;
        },
        { waitMs: 30_000 },
      ),
    ),
  );
  expect(counts).toEqual([1, 1, 1, 1, 1]);
});

test("a living process's lock is refused, and that of one which died but was never collected is reclaimed", async () => {
  const parent = start('sh', ['-c', 'sleep 0.2 & echo $!; exec sleep 60']);
  await expect.poll(() => parent.output.stdout).toMatch(/\n/);
  const [held, left] = [scratch(), scratch()];
  writeFileSync(join(held, `${parent.child.pid}.1`), '');
  writeFileSync(join(left, `${parent.output.stdout.trim()}.1`), '');
  await expect(withLock(held, 'The store', async () => 'got')).rejects.toThrow('The store is in use by another run');
  expect(await withLock(left, 'The store', async () => 'got', { waitMs: 10_000 })).toBe('got');
  parent.child.kill();
});

test('a whole write keeps the mode, goes through a symlink, and leaves no temporary file', async () => {
  const folder = scratch({ real: 'old' });
  chmodSync(join(folder, 'real'), 0o640);
  symlinkSync('real', join(folder, 'link'));
  await writeAtomically(join(folder, 'link'), 'new');
  expect(readFileSync(join(folder, 'real'), 'utf8')).toBe('new');
  expect([statSync(join(folder, 'real')).mode & 0o777, lstatSync(join(folder, 'link')).isSymbolicLink()]).toEqual([
    0o640,
    true,
  ]);
  expect(readdirSync(folder).sort()).toEqual(['link', 'real']);
});
