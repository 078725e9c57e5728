import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import type { Reply } from '../../../shared/net/fetcher.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { FileContent } from '../copy/copy-folder.ts';

/** Of a larger file, only the end is compared. */
const WINDOW = 4 * 1024 * 1024;
const TAIL = 64;

/** How whole files end: PNG, JPEG, PDF and ZIP. */
const TRAILERS = [/IEND[\s\S]{4}$/, /\xff\xd9$/, /%%EOF[\s\0]*$/, /PK\p{Cc}{2}[\s\S]{18}$/u];

/**
 * A reply that states no length seems complete wherever it ends, as when a server's script dies half way. So it is
 * compared with the `saved` file that it would replace. The Trouble is one after which the crawl asks again.
 */
export function refuseTruncated(reply: Reply, content: FileContent, saved: string): void {
  if (reply.header('content-length') || reply.status === 206) return;
  const start = typeof content === 'string' ? Math.max(0, statSync(content).size - WINDOW) : 0;
  const fresh =
    typeof content === 'string' ? readPart(content, start, WINDOW) : Buffer.from(content).toString('latin1');
  const end = Math.max(start + fresh.length, statSync(saved).size - WINDOW);
  const old = readPart(saved, start, fresh.length) + readPart(saved, end, WINDOW);
  const type = mediaTypeOf(reply.header('content-type') ?? '');
  if (fresh && (lacksEnding(fresh, old, type) || stopsMidLine(fresh, old))) {
    throw new Trouble('cut-off', 'The reply ended half way, so the saved file stays.');
  }
}

function lacksEnding(fresh: string, old: string, type: string): boolean {
  const lost = (isWhole: (text: string) => boolean): boolean => !isWhole(fresh) && isWhole(old);
  if (/html|xml/.test(type) && lost((text) => text.lastIndexOf('<') <= text.lastIndexOf('>'))) return true;
  if (/html/.test(type)) {
    // A minifier may drop </html>, but then it drops the other optional end tags too.
    const shouldClose =
      /<\/(?:head|p|li)>/i.test(fresh) || !fresh.trimEnd().endsWith('>') || fresh.length < old.length / 2;
    return shouldClose && /<html[\s>]|<!doctype/i.test(fresh) && lost((text) => /<\/html>/i.test(text));
  }
  if (/xml/.test(type)) {
    const root = /<\/([\w:]+)>\s*$/.exec(old.slice(-TAIL))?.[1];
    return (
      root !== undefined &&
      fresh.includes(`<${root}`) &&
      !fresh.includes(`</${root}>`) &&
      !/\/>$/.test(rootTag(fresh, root))
    );
  }
  if (/css|json/.test(type)) return lost(isBalanced);
  return TRAILERS.some((trailer) => lost((text) => trailer.test(text.slice(-TAIL))));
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
function stopsMidLine(fresh: string, old: string): boolean {
  const tail = fresh.slice(-TAIL);
  if (/[\n>]$/.test(tail) || fresh.length >= old.length) return false;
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
