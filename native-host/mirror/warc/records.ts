import { createHash, type Hash, randomUUID } from 'node:crypto';
import { STATUS_CODES } from 'node:http';
import { toBase32 } from '@exodus/bytes/base32.js';
import { VERSION } from '../../../shared/identity.ts';
import type { SentRequest } from '../../http/exchange.ts';
import { publicRequestHeaders, publicResponseHeaders } from '../../http/headers.ts';
import type { ResponseHeaders } from '../../http/raw-response.ts';

export type WarcFields = Readonly<Record<string, string | number | undefined>>;

export const RECORD_END = Buffer.from('\r\n\r\n');

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

/** SHA-1 in base 32 is what the indexes of web archives expect. */
export const digestLabel = (sha1: Hash): string => `sha1:${toBase32(sha1.digest())}`;

function lines(first: string, fields: readonly (readonly [string, unknown])[]): Buffer {
  const written = fields.flatMap(([name, value]) => (value === undefined ? [] : `${name}: ${value}\r\n`));
  return Buffer.from(`${first}\r\n${written.join('')}\r\n`, 'latin1');
}

export function recordHead(fields: WarcFields): Buffer {
  return lines('WARC/1.1', Object.entries(fields));
}

export function wholeRecord(fields: WarcFields, block: Uint8Array): Buffer {
  const digest = digestLabel(createHash('sha1').update(block));
  const head = recordHead({ ...fields, 'WARC-Block-Digest': digest, 'Content-Length': block.length });
  return Buffer.concat([head, block, RECORD_END]);
}

export function infoRecord(): Buffer {
  const fields = { 'WARC-Type': 'warcinfo', 'WARC-Record-ID': newRecordId(), 'WARC-Date': new Date().toISOString() };
  const about = `software: Sitewake/${VERSION}\r\nformat: WARC File Format 1.1\r\n`;
  return wholeRecord({ ...fields, 'Content-Type': 'application/warc-fields' }, Buffer.from(about));
}

/** HTTP/2 is written as HTTP/1.1, which is all that readers of archives know. */
export function httpRequest({ url, method, headers, body }: SentRequest): Buffer {
  const fields = [...publicRequestHeaders(headers), ['content-length', body?.length] as const];
  const head = lines(`${method} ${url.href.slice(url.origin.length)} HTTP/1.1`, fields);
  return body ? Buffer.concat([head, body]) : head;
}

/** The body has been taken out of its chunks, so a reader must not be told to do that again. */
export function httpResponseHead(status: number, headers: ResponseHeaders): Buffer {
  const fields = publicResponseHeaders(headers).filter(([name]) => name !== 'transfer-encoding');
  return lines(`HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`, fields);
}
