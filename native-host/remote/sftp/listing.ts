import { constants } from 'node:fs';
import type { Attributes, FileEntry } from 'ssh2';
import { SECOND } from '../../../shared/text/duration.ts';
import { count } from '../../../shared/text/format.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { RemoteEntry, RemoteFile, RemoteListing } from '../interface/file-system.ts';
import { isPlainName } from '../interface/plain-name.ts';
import { SFTP_STATUS, type SftpConnection, SftpRefusal } from './connection.ts';
import { closeHandle } from './transfer.ts';

/** Stops a server that lists without end. */
const MAX_ENTRIES = 1_000_000;
const LARGEST_BATCH = 64;
const KINDS: Readonly<Record<number, RemoteEntry['kind']>> = {
  [constants.S_IFREG]: 'file',
  [constants.S_IFDIR]: 'folder',
  [constants.S_IFLNK]: 'link',
};
const KINDS_BY_LETTER: Readonly<Record<string, RemoteEntry['kind']>> = { '-': 'file', d: 'folder', l: 'link' };

/** A server may leave out any attribute. Without a type in the mode, the line that it gives for people tells. */
export function entryKindOf({ mode = 0 }: Partial<Attributes>, longname = '-'): RemoteEntry['kind'] {
  const type = mode & constants.S_IFMT;
  return (type ? KINDS[type] : KINDS_BY_LETTER[longname.charAt(0)]) ?? 'other';
}

export function fileOf({ size = 0, mtime, mode }: Partial<Attributes>): RemoteFile {
  return {
    size,
    time: mtime === undefined ? undefined : mtime * SECOND,
    precisionMs: SECOND,
    mode: mode && (mode & 0o777 || undefined),
  };
}

export function listingOf(names: readonly FileEntry[]): RemoteListing {
  const listing: RemoteListing = { entries: [], unparsed: [], undecodable: [] };
  for (const { filename: name, longname, attrs } of names) {
    const kind = entryKindOf(attrs, longname);
    if (name === '.' || name === '..') continue;
    // The library has replaced the bytes that are not UTF-8.
    if (name.includes('\ufffd')) listing.undecodable.push(name);
    else if (!isPlainName(name) || (kind === 'file' && !Number.isSafeInteger(attrs.size))) listing.unparsed.push(name);
    else listing.entries.push({ ...fileOf(attrs), name, kind });
  }
  return listing;
}

/** A reply holds about a hundred names, so several are asked for at once, and more each time. */
export async function readFolder(connection: SftpConnection, folder: string): Promise<RemoteListing> {
  const what = 'list the folder';
  const handle = await connection.request<Buffer>(what, `OPENDIR ${folder}`, (sftp, done) =>
    sftp.opendir(folder, done),
  );
  const names: FileEntry[] = [];
  try {
    for (
      let batch = 4, empty = 0;
      names.length <= MAX_ENTRIES && empty <= LARGEST_BATCH;
      batch = Math.min(4 * batch, LARGEST_BATCH)
    ) {
      const replies = await Promise.allSettled(
        Array.from({ length: batch }, () =>
          connection.request<FileEntry[]>(what, undefined, (sftp, done) => sftp.readdir(handle, done)),
        ),
      );
      for (const reply of replies) {
        if (reply.status === 'rejected') continue;
        names.push(...reply.value);
        empty += Number(reply.value.length === 0);
      }
      // What a server answers after the end of the folder does not matter.
      const error = replies.find((reply) => reply.status === 'rejected')?.reason;
      if (error instanceof SftpRefusal && error.status === SFTP_STATUS.endOfFile) return listingOf(names);
      if (error) throw error;
    }
    throw new Trouble('too-large', `Its listing does not end within the limit of ${count(MAX_ENTRIES, 'file')}.`);
  } finally {
    void closeHandle(connection, handle);
  }
}
