import { chmodSync, statSync } from 'node:fs';
import { codeOf } from '../../shared/trouble.ts';

const OTHERS = 0o077;

export function isPrivate(path: string): boolean {
  return (statSync(path).mode & OTHERS) === 0;
}

/** Takes away the access of other users to a file or folder. */
export function makePrivate(path: string): void {
  const { mode } = statSync(path);
  try {
    if (mode & OTHERS) chmodSync(path, mode & ~OTHERS);
  } catch (error) {
    // Some disks, such as a stick with FAT, keep no permissions.
    if (!['EPERM', 'ENOTSUP', 'ENOSYS'].includes(codeOf(error) ?? '')) throw error;
  }
}
