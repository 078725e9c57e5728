import type { Socket } from 'node:net';
import { MAX_HEADER_BYTES } from './raw-response.ts';

const STATUS_LINE = /^HTTP\/(1\.[01])[ \t]+(\d{3})(?!\d)/i;
const FIELD = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)$/s;
const BLANK_LINE = /\r?\n\r?\n/;
const PLAIN_FIELDS = '(?:(?!content-length|transfer-encoding)[\\w-]+:[ -~]*\r\n)*';
/** Nearly every head matches this, and is passed on unchanged. */
const STRICT = new RegExp(
  `^HTTP/1\\.1 [2-5]\\d\\d [ -~]*\r\n${PLAIN_FIELDS}(?:(?:content-length: \\d+|transfer-encoding: chunked)\r\n${PLAIN_FIELDS})?\r\n`,
  'i',
);

/**
 * Small servers and old scripts send heads that browsers accept and undici refuses. This reads the next reply's head
 * before undici does, and puts it back in strict form.
 */
export function normalizeNextHead(socket: Socket): void {
  let held: Buffer = Buffer.alloc(0);
  socket.prependListener('readable', function onReadable(): void {
    for (let chunk = socket.read(); chunk !== null; chunk = socket.read()) {
      const { bytes, ready } = withStrictHead(held.length > 0 ? Buffer.concat([held, chunk]) : chunk);
      held = bytes;
      if (!ready) continue;
      socket.unshift(bytes);
      socket.off('readable', onReadable);
      return;
    }
  });
}

/** The start of a reply. Until it is `ready`, more must be added. What is not HTTP is left for the parser to refuse. */
export function withStrictHead(start: Buffer): { bytes: Buffer; ready: boolean } {
  for (let bytes = start; ; ) {
    // Most heads are short, and the body behind them need not be turned into text.
    let text = bytes.toString('latin1', 0, 2048);
    if (text.startsWith('HTTP') && STRICT.test(text)) return { bytes, ready: true };
    if (!BLANK_LINE.test(text)) text = bytes.toString('latin1', 0, MAX_HEADER_BYTES);
    const begin = text.search(/[^\r\n]|$/);
    if (!'HTTP/'.startsWith(text.slice(begin, begin + 5).toUpperCase())) return { bytes, ready: true };
    const end = BLANK_LINE.exec(text.slice(begin));
    if (!end) return { bytes, ready: bytes.length >= MAX_HEADER_BYTES };

    const head = text.slice(begin, begin + end.index);
    const [, version, status] = STATUS_LINE.exec(head) ?? [];
    if (!status) return { bytes, ready: true };
    bytes = bytes.subarray(begin + end.index + end[0].length);
    // An interim reply, such as 100 Continue, says nothing that a GET needs.
    if (status.startsWith('1') && status !== '101') continue;
    const strict = [`HTTP/${version} ${status} `, ...strictFields(head), '\r\n'].join('\r\n');
    return { bytes: Buffer.concat([Buffer.from(strict, 'latin1'), bytes]), ready: true };
  }
}

/** Lengths that disagree are kept, and so refused, as browsers do. */
function strictFields(head: string): string[] {
  const lines = head.replace(/\r?\n[ \t]+/g, ' ').split(/\r?\n/);
  const fields: string[] = [];
  const lengths = new Set<string>();
  let chunked = false;
  for (const line of lines.slice(1)) {
    const [, name, value = ''] = FIELD.exec(line) ?? [];
    const known = name?.toLowerCase();
    chunked ||= known === 'transfer-encoding' && /chunked/i.test(value);
    if (known === 'content-length') for (const length of value.split(',')) lengths.add(length.trim());
    else if (name && (known !== 'transfer-encoding' || chunked)) {
      fields.push(`${name}:${value.replace(/[^\t -~\x80-\xff]/g, ' ')}`);
    }
  }
  return chunked ? fields : [...fields, ...[...lengths].map((length) => `content-length: ${length}`)];
}
