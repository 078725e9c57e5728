import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file or folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EISDIR: 'it is a folder, not a file',
  ENOTDIR: 'part of the path is a file, not a folder',
  EEXIST: 'something of that name is in the way',
  ENOSPC: 'the disk is full. Free some space and run it again',
  EDQUOT: 'the disk quota is used up. Free some space and run it again',
  EFBIG: 'the file is larger than this disk allows',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'the name is too long',
};

/** An error in plain words, with the file that it concerns. */
export function explain(error: unknown, path?: string): string {
  const cause = CAUSES[codeOf(error) ?? ''];
  if (!cause || error instanceof Trouble) return messageOf(error);
  const file = path ?? (error as NodeJS.ErrnoException).path;
  return file ? `${file}: ${cause}.` : `${cause}.`;
}

/** For `.catch()`: a missing file gives undefined, and any other error stays one. */
export function ifMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
  return undefined;
}

export function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(() => true).catch(() => false);
}
