import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { renameFile } from '../../../native-host/files/rename.ts';
import { scratch } from '../../support/scratch.ts';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});
afterEach(() => vi.restoreAllMocks());

function renameAfter(platform: string, ...codes: string[]) {
  const folder = scratch({ draft: 'text' });
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  for (const code of codes) {
    vi.mocked(renameSync).mockImplementationOnce(() => {
      throw Object.assign(new Error(code), { code });
    });
  }
  renameFile(join(folder, 'draft'), join(folder, 'final'));
  return existsSync(join(folder, 'final'));
}

test('on Windows, a file that another program holds for a moment is still renamed', () => {
  expect(renameAfter('win32', 'EPERM', 'EBUSY', 'EPERM')).toBe(true);
});

test('other errors, and the same ones on other systems, fail at once', () => {
  expect(() => renameAfter('win32', 'ENOSPC')).toThrow('ENOSPC');
  expect(() => renameAfter('linux', 'EPERM')).toThrow('EPERM');
});
