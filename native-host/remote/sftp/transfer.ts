import type { InputAttributes, OpenMode } from 'ssh2';
import { Trouble } from '../../../shared/trouble.ts';
import { ResumeRefused } from '../interface/errors.ts';
import type { TransferRange } from '../interface/file-system.ts';
import { SFTP_STATUS, type SftpConnection, SftpRefusal } from './connection.ts';

/** Each reply must arrive within the timeout, so a transfer starts with requests that suit a slow line. */
const FIRST_REQUEST_BYTES = 32 * 1024;
const LARGEST_REQUEST_BYTES = 128 * 1024;
const END_PROBE_BYTES = 512;

function requestBytes(moved: number, most: number): number {
  return Math.min(most, moved < 1024 * 1024 ? FIRST_REQUEST_BYTES : LARGEST_REQUEST_BYTES);
}

/** Its rejection is handled when it is awaited, which never happens if an earlier request has failed. */
function inFlight<Result>(request: Promise<Result>): Promise<Result> {
  request.catch(() => {});
  return request;
}

function open(
  connection: SftpConnection,
  what: string,
  path: string,
  flags: OpenMode,
  attributes: InputAttributes = {},
): Promise<Buffer> {
  return connection.request(what, `OPEN ${path} (${flags})`, (sftp, done) => sftp.open(path, flags, attributes, done));
}

/** A server works through one file's requests in order, so this need not wait for those before it. */
export function closeHandle(connection: SftpConnection, handle: Buffer): Promise<void> {
  return inFlight(connection.request('close the file', undefined, (sftp, done) => sftp.close(handle, done)));
}

/** Asks for the expected bytes and for the end of the file at once, so a small file takes one round trip once open. */
export async function readFile(
  connection: SftpConnection,
  path: string,
  receive: (chunk: Buffer) => void,
  { offset = 0, bytes = FIRST_REQUEST_BYTES }: TransferRange = {},
): Promise<void> {
  const handle = await open(connection, 'send the file', path, 'r');
  const read = (length: number, position: number): { length: number; data: Promise<Buffer> } => {
    const buffer = Buffer.allocUnsafe(length);
    const reply = connection.request<number>('send the file', undefined, (sftp, done) =>
      sftp.read(handle, buffer, 0, length, position, done),
    );
    return { length, data: inFlight(reply.then((count) => buffer.subarray(0, count))) };
  };
  const reads: ReturnType<typeof read>[] = [];
  let [received, asked, end] = [offset, offset, offset + bytes];
  connection.transfers++;
  try {
    for (;;) {
      // The file is longer than expected.
      if (received > end) end = 2 * received - offset + END_PROBE_BYTES;
      while (asked <= end && asked - received < connection.shareBytes) {
        const length = Math.min(
          end - asked || END_PROBE_BYTES,
          requestBytes(received - offset, connection.maxReadBytes),
        );
        reads.push(read(length, asked));
        asked += length;
      }
      const { length, data } = reads.shift() as ReturnType<typeof read>;
      const chunk = await data;
      if (chunk.length === 0) return;
      receive(chunk);
      received += chunk.length;
      // A server may send less than was asked for, also in the middle of a file.
      if (chunk.length < length) reads.unshift(read(length - chunk.length, received));
    }
  } finally {
    connection.transfers--;
    void closeHandle(connection, handle);
  }
}

/** The library copies each piece as it is handed over, so the caller may reuse its buffer. */
export async function writeFile(
  connection: SftpConnection,
  path: string,
  chunks: Iterable<Uint8Array>,
  { offset = 0, mode }: TransferRange = {},
): Promise<void> {
  const handle = await open(
    connection,
    'store the file',
    path,
    offset ? 'r+' : 'w',
    mode === undefined ? {} : { mode },
  ).catch((error) => {
    throw offset && error instanceof SftpRefusal ? new ResumeRefused(error.message) : error;
  });
  const writes: Promise<number>[] = [];
  let [stored, sent] = [offset, offset];
  let closing: Promise<void> | undefined;
  connection.transfers++;
  try {
    for (const { buffer, byteOffset, length: size } of chunks) {
      const chunk = Buffer.from(buffer, byteOffset, size);
      for (let at = 0; at < size; ) {
        while (sent - stored >= connection.shareBytes) stored = await (writes.shift() as Promise<number>);
        const length = Math.min(size - at, requestBytes(stored - offset, connection.maxWriteBytes));
        const reply = connection.request('store the file', undefined, (sftp, done) =>
          sftp.write(handle, chunk, at, length, sent, done),
        );
        at += length;
        sent += length;
        const end = sent;
        writes.push(inFlight(reply.then(() => end)));
      }
    }
    closing = closeHandle(connection, handle);
    await Promise.all([...writes, closing]);
  } catch (error) {
    if (!(error instanceof SftpRefusal)) throw error;
    // Some servers store files only from their start.
    if (offset && stored === offset) throw new ResumeRefused(error.message);
    // SFTP has no status of its own for a full disk.
    throw error.status === SFTP_STATUS.failure
      ? new Trouble('disk-full', `${error.message} Its disk or your quota may be full.`)
      : error;
  } finally {
    connection.transfers--;
    if (!closing) void closeHandle(connection, handle);
  }
}
