import type { Socket } from 'node:net';
import { LIMITS } from '../../shared/limits.ts';
import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';
import { type Dialing, dial } from './dial.ts';
import { Exchange } from './exchange.ts';
import { replyLines, requestLines } from './headers.ts';
import { connectionLost } from './network-trouble.ts';
import { Origin } from './origin.ts';
import { type ProxySettings, portOf, proxyFor, proxyRefusal } from './proxy.ts';
import { openResolver, type Resolve } from './resolver.ts';

export interface TransportOptions extends ProxySettings {
  /** The URL on which a crawl starts. When that is public, loopback and private addresses are refused. */
  readonly crawlFrom?: string;
  /** Told each line of the conversation, marked C, S or R, with secrets masked. */
  readonly wire?: (line: string) => void;
  readonly silenceMs?: number;
  readonly resolve?: Resolve;
  /** Certificates to trust instead of the usual authorities. */
  readonly ca?: string | Buffer;
}

export interface Transport {
  /** One GET, as far as the reply's headers. */
  get(url: URL, headers: Record<string, string>, signal?: AbortSignal): Promise<Exchange>;
  close(): void;
}

export function openTransport(
  options: TransportOptions,
  downloadCertificate: (url: string, options: TransportOptions) => Promise<Uint8Array>,
): Transport {
  const { crawlFrom, wire, silenceMs = LIMITS.silenceMs, ca } = options;
  const resolver = openResolver(crawlFrom && new URL(crawlFrom).hostname, options.resolve);
  const origins = new Map<string, Origin>();
  const sockets = new Set<Socket>();
  let closed = false;
  const dialing: Omit<Dialing, 'track'> = {
    resolver,
    ca,
    completedChains: new Map(),
    // A public site may not name a private address, even outside a crawl.
    downloadCertificate: (url, site) =>
      downloadCertificate(url, {
        proxy: options.proxy,
        noProxy: options.noProxy,
        wire,
        silenceMs,
        resolve: resolver.any,
        crawlFrom: site.origin,
      }),
  };

  async function connect(url: URL, proxy: URL | undefined): Promise<Socket> {
    wire?.(`C ${url.hostname}:${portOf(url)}${proxy ? ` through ${proxy.host}` : ''}`);
    let newest: Socket | undefined;
    // Just after the request's own time is up, so that the request names the cause.
    const giveUp = setTimeout(() => newest?.destroy(connectionLost()), silenceMs + 1).unref();
    function track(socket: Socket): void {
      newest = socket;
      sockets.add(socket);
      // A waiting exchange keeps the process alive, and is told of errors by its connection.
      socket.unref().on('error', () => {});
      socket.once('close', () => sockets.delete(socket));
      if (closed) socket.destroy(connectionLost());
    }
    return dial(url, proxy, { ...dialing, track }).finally(() => clearTimeout(giveUp));
  }

  function originOf(url: URL): Origin {
    const key = url.origin;
    let origin = origins.get(key);
    if (!origin) {
      const proxy = proxyFor(url, options);
      origin = new Origin(
        url,
        proxy,
        () => connect(url, proxy),
        () => origins.delete(key),
      );
      origins.set(key, origin);
    }
    return origin;
  }

  async function get(
    url: URL,
    headers: Record<string, string>,
    signal?: AbortSignal,
    fresh = false,
  ): Promise<Exchange> {
    signal?.throwIfAborted();
    if (closed) throw new Trouble('closed', `The work ended before ${url.host} was asked.`);
    const origin = originOf(url);
    const path = url.href.slice(url.origin.length);
    const exchange = new Exchange(url.host, silenceMs, signal);
    void origin.send(path, headers, exchange, fresh);
    if (wire) for (const line of requestLines(path, headers)) wire(line);
    try {
      await exchange.head();
    } catch (error) {
      wire?.(`R ${messageOf(error)}`);
      if (exchange.reused && !fresh && codeOf(error) === 'reset') return get(url, headers, signal, true);
      throw error;
    }
    if (wire) for (const line of replyLines(path, exchange)) wire(line);
    if (exchange.status !== 407 || !origin.relay) return exchange;
    exchange.discard();
    throw proxyRefusal(origin.relay, exchange.status, url.host);
  }

  return {
    get,
    close(): void {
      closed = true;
      for (const socket of sockets) socket.destroy(connectionLost());
    },
  };
}
