import { createHash, hash } from 'node:crypto';
import { createReadStream, readFileSync, type Stats, statSync } from 'node:fs';
import type { Fingerprint, UrlRecord } from './records.ts';

const MAX_UNSTREAMED_BYTES = 1024 * 1024;

export function fingerprintOf(file: string, digest: string): Fingerprint {
  const { size, mtimeMs } = statSync(file);
  return { size, mtime: Math.floor(mtimeMs), hash: digest };
}

/**
 * Whether a saved file still holds what Sitewake wrote. It is read only when its size and time leave a doubt.
 * `recordedAt` is when the records were last written.
 */
export async function isIntact(entry: UrlRecord, file: string, stats: Stats, recordedAt: number): Promise<boolean> {
  const { disk, file: saved } = entry;
  if (disk) {
    if (stats.size !== disk.size) return false;
    // A power cut can lose a file's content and keep its size and time, so files of an incomplete run are read.
    const isUntouched = Math.floor(stats.mtimeMs) === disk.mtime && !saved?.at;
    return isUntouched || (await contentHashOf(file)) === disk.hash;
  }
  // The first release recorded only the hash of what was served, which says nothing of a translated file.
  if (saved?.hash && !saved.links) return (await contentHashOf(file)) === saved.hash;
  if (stats.size === 0) return saved?.hash === contentHash('');
  if (stats.mtimeMs <= recordedAt || !saved?.links) return true;
  const text = readFileSync(file, 'latin1');
  return !text.endsWith('\0\0') && (!/<html[\s>]/i.test(text) || /<\/html>/i.test(text));
}

export async function contentHashOf(file: string): Promise<string> {
  if (statSync(file).size <= MAX_UNSTREAMED_BYTES) return contentHash(readFileSync(file));
  const digest = createHash('sha1');
  for await (const chunk of createReadStream(file)) digest.update(chunk);
  return digest.digest('base64url');
}

export function contentHash(content: string | Uint8Array): string {
  return hash('sha1', content, 'base64url');
}
