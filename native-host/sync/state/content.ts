import { createHash, type Hash } from 'node:crypto';
import { closeSync, openSync, readSync } from 'node:fs';
import { Trouble } from '../../../shared/trouble.ts';

/** Up to this size a file is hashed as it is copied. Above it, hashing would slow a fast line down. */
export const LARGE_BYTES = 8 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

export function newHash(): Hash {
  return createHash('sha256');
}

export function digestOf(hash: Hash): string {
  return hash.digest().toString('base64url', 0, 18);
}

/** The bytes from `start` to `end`, in one buffer that each step overwrites. The file is open only while it is read. */
export function* chunksOf(file: string, start: number, end: number, hash?: Hash): Generator<Buffer> {
  const descriptor = openSync(file, 'r');
  try {
    const buffer = Buffer.allocUnsafe(Math.min(end - start, CHUNK_BYTES));
    for (let at = start; at < end; ) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, Math.min(buffer.length, end - at), at));
      if (chunk.length === 0) return;
      at += chunk.length;
      hash?.update(chunk);
      yield chunk;
    }
  } finally {
    closeSync(descriptor);
  }
}

export async function hashOfFile(file: string, size: number, signal: AbortSignal): Promise<string> {
  const hash = newHash();
  for (const chunk of chunksOf(file, 0, size, hash)) {
    if (chunk.length === CHUNK_BYTES) await new Promise(setImmediate);
    signal.throwIfAborted();
  }
  return digestOf(hash);
}

/** Stops a server that sends without end. A file may well have grown a little since it was listed. */
export function lengthCheck(size: number): (chunk: Uint8Array) => void {
  let room = 2 * size + 1024 * 1024;
  return (chunk) => {
    room -= chunk.length;
    if (room < 0) throw new Trouble('changed', 'The server sent far more than the size that it had listed.');
  };
}
