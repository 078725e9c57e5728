import type { Protocol } from 'puppeteer-core';
import { isWebUrl } from '../../shared/net/address.ts';
import { escapeBytes } from '../../shared/net/escape-bytes.ts';
import { isHarmlessHeader } from '../../shared/net/fetcher.ts';
import type { RequestKind } from '../../shared/render/driver.ts';
import { type DrawnRequest, headerOf, type WholeReply } from '../../shared/render/exchange.ts';
import { Trouble } from '../../shared/trouble.ts';
import { belongsTo, joinCookies } from '../http/headers.ts';

type PausedRequest = Protocol.Fetch.RequestPausedEvent;

const KINDS: Partial<Record<Protocol.Network.ResourceType, RequestKind>> = {
  Document: 'frame',
  Script: 'script',
  Stylesheet: 'style',
  XHR: 'data',
  Fetch: 'data',
  EventSource: 'data',
  Image: 'image',
  Font: 'font',
  Media: 'media',
};

/** Sitewake's client sets the user agent and the encodings. Nothing is cached, so no request is conditional. */
const CLIENTS_HEADER = /^(user-agent|sec-ch-.*|accept-encoding|host|if-none-match|if-modified-since)$/;
/** These describe the transfer, or would have the browser remember something or connect somewhere. */
const UNWANTED_HEADER =
  /^(alt-svc|cache-control|connection|content-(encoding|length)|keep-alive|nel|report-to|reporting-endpoints|speculation-rules|strict-transport-security|transfer-encoding|www-authenticate)$/;

/** The caller's headers go only to the origin of `page`, unless they hold no secret. */
export function drawnRequest(
  { request, resourceType, frameId }: PausedRequest,
  page: { readonly url: URL; readonly frameId: string; readonly headers: Readonly<Record<string, string>> },
  signal: AbortSignal,
): DrawnRequest {
  const kind = resourceType === 'Document' && frameId === page.frameId ? 'page' : (KINDS[resourceType] ?? 'other');
  const headers: Record<string, string> = {};
  for (const [name, value] of Object.entries(request.headers)) {
    if (!CLIENTS_HEADER.test(name.toLowerCase())) headers[name.toLowerCase()] = value;
  }
  const isOwnOrigin = belongsTo(new URL(request.url), page.url);
  for (const [spelling, value] of Object.entries(page.headers)) {
    const name = spelling.toLowerCase();
    if (/^if-/.test(name) || !(isOwnOrigin || isHarmlessHeader(name))) continue;
    if (name === 'cookie') headers.cookie = joinCookies(headers.cookie, value);
    // A header that the page's script set, such as its own token, is not replaced.
    else if (kind === 'page' || !/^(accept|authorization|content-type)$/.test(name)) headers[name] = value;
    else if (name === 'authorization') headers[name] ??= value;
  }
  const common = { url: request.url, kind, headers, signal, mayFollow: () => false } as const;
  if (request.method === 'GET') return common;
  const body = Buffer.concat((request.postDataEntries ?? []).map(({ bytes = '' }) => Buffer.from(bytes, 'base64')));
  return { ...common, method: request.method, body };
}

export function fulfilment({
  status,
  headers,
  bytes,
}: WholeReply): Omit<Protocol.Fetch.FulfillRequestRequest, 'requestId'> {
  // The browser keeps nothing, so that every page asks for all of its parts, and no page sees another's.
  const lines = [...headers.filter(([name]) => !UNWANTED_HEADER.test(name)), ['cache-control', 'no-store']];
  return {
    responseCode: status,
    responsePhrase: 'Answered',
    binaryResponseHeaders: Buffer.from(lines.map((line) => line.join(': ')).join('\0'), 'latin1').toString('base64'),
    body: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64'),
  };
}

/** Where a reply redirects to. Throws if that is not a web address. */
export function redirectOf(reply: WholeReply, from: string): string | undefined {
  const location = reply.status >= 300 && reply.status < 400 ? headerOf(reply, 'location') : undefined;
  if (location === undefined) return undefined;
  const url = URL.parse(escapeBytes(location), from)?.href;
  if (url && isWebUrl(url)) return url;
  throw new Trouble('bad-redirect', `${from} redirects to something that is not a web address.`);
}
