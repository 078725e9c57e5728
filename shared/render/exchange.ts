import { fromBase64 } from '@exodus/bytes/base64.js';
import { LIMITS } from '../limits.ts';
import { type PageRequest, type Reply, readBody } from '../net/fetcher.ts';
import { joinBytes } from '../net/join-bytes.ts';
import { pause } from '../pause.ts';
import type { RequestKind } from './driver.ts';

export interface DrawnRequest extends PageRequest {
  readonly kind: RequestKind;
}

/** A whole reply, as the browser is given it. */
export interface WholeReply {
  readonly status: number;
  readonly headers: readonly (readonly [name: string, value: string])[];
  readonly bytes: Uint8Array;
}

/** Answers one request of a page, without following redirects. To refuse it, throw a Trouble with the code `refused`. */
export type RequestHandler = (request: DrawnRequest) => Promise<WholeReply>;

/** A stream of events never ends, so the page gets what has come by then. */
const EVENT_STREAM_MS = 500;

export function headerOf({ headers }: WholeReply, lowerCaseName: string): string | undefined {
  return headers.find(([name]) => name === lowerCaseName)?.[1];
}

export async function readWhole(reply: Reply): Promise<WholeReply> {
  const type = reply.header('content-type');
  const headers = reply.allHeaders?.() ?? (type ? [['content-type', type] as const] : []);
  const bytes = await (type?.startsWith('text/event-stream') ? readFirstEvents(reply) : readBody(reply));
  return { status: reply.status, headers, bytes };
}

async function readFirstEvents(reply: Reply): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  async function collect(): Promise<void> {
    let size = 0;
    for await (const chunk of reply.body) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > LIMITS.pageBytes) return;
    }
  }
  await Promise.race([collect().catch(() => undefined), pause(EVENT_STREAM_MS)]);
  reply.discard();
  return joinBytes(chunks);
}

const BLANK_PICTURE: WholeReply = {
  status: 200,
  headers: [
    ['content-type', 'image/gif'],
    ['access-control-allow-origin', '*'],
  ],
  bytes: fromBase64('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7'),
};

/** A stand-in for a part that adds no text. A picture loads, since a page may take away one that fails. */
export function placeholderFor({ kind }: DrawnRequest): WholeReply | undefined {
  if (kind === 'image') return BLANK_PICTURE;
  return kind === 'font' || kind === 'media' ? { status: 204, headers: [], bytes: new Uint8Array() } : undefined;
}
