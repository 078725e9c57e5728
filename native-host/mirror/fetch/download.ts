import { createHash } from 'node:crypto';
import { appendFileSync, closeSync, openSync, rmSync, statSync, truncateSync } from 'node:fs';
import { unescape as percentDecode } from 'node:querystring';
import { LIMITS } from '../../../shared/limits.ts';
import { syntaxOf } from '../../../shared/links/find-links.ts';
import { mayRetry, type Reply } from '../../../shared/net/fetcher.ts';
import { codeOf, messageOf, Trouble } from '../../../shared/trouble.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import type { UrlRecord } from '../copy/records.ts';
import type { DownloadLimiter } from './download-limiter.ts';

/** Less than this is quicker to fetch again than to resume. */
const MIN_RESUME_BYTES = 16 * 1024;
/** A download must bring this much in each stretch of `LIMITS.pageMs`. */
const MIN_PROGRESS_BYTES = 64 * 1024;

/** The headers that ask for the rest of a download that broke off. */
export function resumeHeaders(copy: CopyFolder, entry: UrlRecord): Record<string, string> | undefined {
  const size = entry.partial ? sizeOf(copy.incoming(entry.url)) : 0;
  // One byte overlaps, so that there is a rest to ask for even when the break came at the very end.
  return size > 0 && entry.partial ? { range: `bytes=${size - 1}-`, 'if-range': entry.partial } : undefined;
}

/** Streams a reply to `copy.incoming`, and gives its hash unless it was resumed. */
export async function downloadToIncoming(
  copy: CopyFolder,
  entry: UrlRecord,
  reply: Reply,
  limiter: DownloadLimiter,
): Promise<string | undefined> {
  const file = copy.incoming(entry.url);
  const had = entry.partial ? sizeOf(file) : 0;
  const validator = validatorOf(reply);
  const range = /^bytes (\d+)-\d+\/(\d+)/.exec((reply.status === 206 && reply.header('content-range')) || '');
  const stated = Number(range?.[2] ?? reply.header('content-length'));
  const digest = range ? undefined : createHash('sha1');
  let size = Number(range?.[1] ?? 0);
  let descriptor: number | undefined;
  try {
    limiter.checkSize(stated);
    if (reply.status === 206 && (!range || size > had || (size > 0 && validator !== entry.partial))) {
      entry.partial = undefined;
      throw new Trouble('cut-off', 'The server sent a part that does not fit what had come before.');
    }
    if (size > 0) truncateSync(file, size);
    else entry.partial = undefined;
    descriptor = openSync(file, size > 0 ? 'a' : 'w');
    const checkSpeed = speedCheck();
    for await (const chunk of reply.body) {
      size += chunk.length;
      limiter.checkSize(size, stated > 0);
      appendFileSync(descriptor, chunk);
      digest?.update(chunk);
      if (validator && !entry.partial && size >= MIN_RESUME_BYTES && size !== stated) {
        copy.records.update(entry, 'partial', validator);
        copy.records.flush();
      }
      await checkSpeed(chunk.length, async () => {
        await limiter.add(chunk.length);
        if (size !== stated) await limiter.pass();
      });
    }
    if (range && size !== stated) throw new Trouble('cut-off', 'The reply was cut off.');
    return digest?.digest('base64url');
  } catch (cause) {
    reply.discard();
    if (['over-size', 'too-large', 'ENOSPC', 'EDQUOT'].includes(codeOf(cause) ?? '')) entry.partial = undefined;
    if (!entry.partial) rmSync(file, { force: true });
    const gotFurther = entry.partial && size >= had + MIN_RESUME_BYTES;
    throw gotFurther && mayRetry(cause) ? new Trouble('resumable', messageOf(cause), { cause }) : cause;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** Refuses a reply that arrives too slowly. The time spent in `pause` does not count. */
function speedCheck(): (bytes: number, pause: () => Promise<void>) => Promise<void> {
  let [since, bytes] = [performance.now(), 0];
  return async (more, pause) => {
    const now = performance.now();
    bytes += more;
    if (bytes >= MIN_PROGRESS_BYTES) [since, bytes] = [now, 0];
    if (now - since > LIMITS.pageMs) throw new Trouble('too-slow', 'It is arriving too slowly to finish.');
    await pause();
    since += performance.now() - now;
  };
}

/** The value for `If-Range`, which proves that a later part belongs to the same file. */
function validatorOf({ header }: Reply): string | undefined {
  const etag = header('etag');
  if (header('content-encoding')) return undefined;
  return etag && !etag.startsWith('W/') ? etag : header('last-modified');
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** The name in a Content-Disposition header. Pages and style sheets keep the name in their address. */
export function fileNameOf({ header }: Reply): string | undefined {
  const disposition = header('content-disposition');
  if (!disposition || syntaxOf(header('content-type') ?? '')) return undefined;
  const [, encoded] = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]+)"|([^;\s"]+))/i.exec(disposition) ?? [];
  return (encoded ? percentDecode(encoded) : (quoted ?? bare))?.split(/[/\\]/).at(-1) || undefined;
}
