import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import type { Reply } from '../../../shared/net/fetcher.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { FileContent } from '../copy/copy-folder.ts';

/** Of a larger file, only the end is compared. */
const COMPARED_BYTES = 4 * 1024 * 1024;
const TAIL_LENGTH = 64;

/** How whole files end: PNG, JPEG, PDF and ZIP. */
const TRAILERS = [/IEND[\s\S]{4}$/, /\xff\xd9$/, /%%EOF[\s\0]*$/, /PK\p{Cc}{2}[\s\S]{18}$/u];

/**
 * A reply that states no length seems complete wherever it ends, as when a server's script dies half way. So it is
 * compared with the `saved` file that it would replace. The crawl retries after the error `cut-off`.
 */
export function refuseTruncated(reply: Reply, content: FileContent, saved: string): void {
  if (reply.header('content-length') || reply.status === 206) return;
  const start = typeof content === 'string' ? Math.max(0, statSync(content).size - COMPARED_BYTES) : 0;
  const received =
    typeof content === 'string' ? readPart(content, start, COMPARED_BYTES) : Buffer.from(content).toString('latin1');
  const end = Math.max(start + received.length, statSync(saved).size - COMPARED_BYTES);
  const old = readPart(saved, start, received.length) + readPart(saved, end, COMPARED_BYTES);
  const type = mediaTypeOf(reply.header('content-type') ?? '');
  if (received && (lacksEnding(received, old, type) || stopsMidLine(received, old))) {
    throw new Trouble('cut-off', 'The reply ended half way, so the saved file stays.');
  }
}

function lacksEnding(received: string, old: string, type: string): boolean {
  const lost = (isWhole: (text: string) => boolean): boolean => !isWhole(received) && isWhole(old);
  if (/html|xml/.test(type) && lost((text) => text.lastIndexOf('<') <= text.lastIndexOf('>'))) return true;
  if (/html/.test(type)) {
    // A minifier may drop </html>, but then it drops the other optional end tags too.
    const shouldClose =
      /<\/(?:head|p|li)>/i.test(received) || !received.trimEnd().endsWith('>') || received.length < old.length / 2;
    return shouldClose && /<html[\s>]|<!doctype/i.test(received) && lost((text) => /<\/html>/i.test(text));
  }
  if (/xml/.test(type)) {
    const root = /<\/([\w:]+)>\s*$/.exec(old.slice(-TAIL_LENGTH))?.[1];
    return (
      root !== undefined &&
      received.includes(`<${root}`) &&
      !received.includes(`</${root}>`) &&
      !/\/>$/.test(rootTag(received, root))
    );
  }
  if (/css|json/.test(type)) return lost(isBalanced);
  return TRAILERS.some((trailer) => lost((text) => trailer.test(text.slice(-TAIL_LENGTH))));
}

function rootTag(text: string, name: string): string {
  const start = text.indexOf(`<${name}`);
  return text.slice(start, text.indexOf('>', start) + 1);
}

/** Every bracket outside strings is closed. */
function isBalanced(text: string): boolean {
  let [depth, inString] = [0, false];
  for (const [mark] of text.matchAll(/\\.|["\n[\]{}]/g)) {
    if (mark === '"' || mark === '\n') inString = mark === '"' && !inString;
    else if (!inString && mark.length === 1) depth += '[{'.includes(mark) ? 1 : -1;
  }
  return depth === 0;
}

/** It ends at a place where the saved file goes on within the same line. */
function stopsMidLine(received: string, old: string): boolean {
  const tail = received.slice(-TAIL_LENGTH);
  if (/[\n>]$/.test(tail) || received.length >= old.length) return false;
  const at = old.lastIndexOf(tail);
  return at >= 0 && /^[^\r\n]/.test(old.charAt(at + tail.length));
}

function readPart(file: string, start: number, length: number): string {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, statSync(file).size - start)));
    return bytes.toString('latin1', 0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}
