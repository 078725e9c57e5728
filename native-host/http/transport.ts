import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import { getOrCreate } from '../../shared/get-or-create.ts';
import { LIMITS } from '../../shared/limits.ts';
import { messageOf, Trouble } from '../../shared/trouble.ts';
import { tuneForShortJobs } from '../engine-flags.ts';
import { type ConnectOptions, connectTo } from './connect.ts';
import type { ObserveExchange } from './exchange.ts';
import { requestLines, responseLines } from './headers.ts';
import { http1Agent, http1Handler } from './http1.ts';
import { type Http2Connection, http2Connection } from './http2.ts';
import { connectionLost, isStaleConnection } from './network-errors.ts';
import { type ProxySettings, portOf, proxyFor, proxyHeaders, proxyRefusal } from './proxy.ts';
import { RawResponse, type Upload } from './raw-response.ts';
import { openResolver, type Resolve } from './resolver.ts';

export interface TransportOptions extends ProxySettings {
  /** The URL on which a crawl starts. When that is public, loopback and private addresses are refused. */
  readonly crawlFrom?: string;
  /** Logs each connection (C), line sent (S) and line received (R), with secrets masked. */
  readonly wire?: (line: string) => void;
  /** Called for every request, those of redirects too. */
  readonly observe?: ObserveExchange;
  readonly silenceMs?: number;
  readonly resolve?: Resolve;
  /** Certificates to trust instead of the usual authorities. */
  readonly ca?: string | Buffer;
}

export interface Transport {
  /** One GET, or one upload, as far as the reply's headers. */
  request(url: URL, headers: Record<string, string>, signal?: AbortSignal, upload?: Upload): Promise<RawResponse>;
  /** Throws if `from` is public and `host` is not. The connection then uses the addresses that were checked. */
  requireAllowed(from: string, host: string): Promise<void>;
  close(): void;
}

/**
 * A request on a kept connection goes out in the second turn of the event loop. Work that waits for the third does not
 * come between the requests of one batch, each of which would then have to wake the server.
 */
export async function yieldToRequests(): Promise<void> {
  for (let turn = 0; turn < 3; turn++) await setImmediate();
}

export function openTransport(
  options: TransportOptions,
  downloadCertificate: (url: string, options: TransportOptions) => Promise<Uint8Array>,
): Transport {
  tuneForShortJobs();
  const { crawlFrom, wire, silenceMs = LIMITS.silenceMs, ca } = options;
  const resolver = openResolver(crawlFrom && new URL(crawlFrom).hostname, options.resolve);
  const sockets = new Set<Socket>();
  let closed = false;
  const connectOptions: Omit<ConnectOptions, 'protocols' | 'track'> = {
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

  /** For each HTTPS origin, its HTTP/2 connection, or undefined once it has chosen HTTP/1.1. */
  const negotiated = new Map<string, Promise<Http2Connection | undefined>>();
  /** The socket on which an origin chose HTTP/1.1, until the agent asks for one. */
  const spareSockets = new Map<string, Socket>();
  /** The proxy of each origin, since reading the environment for every request is slow. */
  const proxies = new Map<string, { proxy?: URL }>();
  const keepAliveAgent = http1Agent(connectHttp1, true);
  const singleUseAgent = http1Agent(connectHttp1, false);

  async function connect(url: URL, protocols: string[]): Promise<Socket> {
    const proxy = proxyFor(url, options);
    wire?.(`C ${url.hostname}:${portOf(url)}${proxy ? ` through ${proxy.host}` : ''}`);
    let newest: Socket | undefined;
    // This fires just after the request's own timeout, whose message is clearer.
    const giveUp = setTimeout(() => newest?.destroy(connectionLost()), silenceMs + 1).unref();
    function track(socket: Socket): void {
      newest = socket;
      sockets.add(socket);
      // A request's timer keeps the process alive, and its stream reports errors.
      socket.unref().on('error', () => {});
      socket.once('close', () => sockets.delete(socket));
      if (closed) socket.destroy(connectionLost());
    }
    return connectTo(url, proxy, { ...connectOptions, protocols, track }).finally(() => clearTimeout(giveUp));
  }

  async function connectHttp1(url: URL): Promise<Socket> {
    const spare = spareSockets.get(url.origin);
    spareSockets.delete(url.origin);
    return spare && !spare.destroyed ? spare : connect(url, ['http/1.1']);
  }

  async function negotiate(url: URL): Promise<Http2Connection | undefined> {
    const socket = await connect(url, ['h2', 'http/1.1']).catch((error) => {
      negotiated.delete(url.origin);
      throw error;
    });
    if ((socket as TLSSocket).alpnProtocol === 'h2') return http2Connection(socket, url.origin);
    spareSockets.set(url.origin, socket);
    return undefined;
  }

  /** Requests wait for an origin's first handshake, since under HTTP/2 they all share that connection. */
  async function http2For(url: URL): Promise<Http2Connection | undefined> {
    const known = negotiated.get(url.origin);
    if (known && (await known)?.usable !== false) return known;
    if (negotiated.get(url.origin) === known) negotiated.set(url.origin, negotiate(url));
    return negotiated.get(url.origin);
  }

  async function request(
    url: URL,
    headers: Record<string, string>,
    signal?: AbortSignal,
    upload?: Upload,
    // A POST cannot be repeated if a kept connection proves stale, so it gets a new one.
    agent = upload ? singleUseAgent : keepAliveAgent,
  ): Promise<RawResponse> {
    signal?.throwIfAborted();
    if (closed) throw new Trouble('closed', `The work ended before ${url.host} was asked.`);
    const { origin, host, protocol } = url;
    const path = url.href.slice(origin.length);
    // A proxy is sent the whole URL of an HTTP request. HTTPS goes through a tunnel instead.
    const { proxy } = getOrCreate(proxies, origin, () =>
      protocol === 'http:' ? { proxy: proxyFor(url, options) } : {},
    );
    const { method = 'GET', body } = upload ?? {};
    const target = proxy ? { path: url.href, headers: { ...headers, ...proxyHeaders(proxy) } } : { path, headers };

    const response = new RawResponse(host, silenceMs, signal);
    response.observer = options.observe?.({ url, method, headers, body });

    async function send(): Promise<void> {
      const http2 = protocol === 'https:' && (await http2For(url));
      // undici frees a connection one turn after its response, and would open another meanwhile.
      if (!http2) await setImmediate();
      if (response.ended) return;
      if (http2) http2.send(path, headers, response, upload);
      else agent.dispatch({ origin, method, body, ...target }, http1Handler(response));
    }

    send().catch((error) => response.fail(error));
    if (wire) for (const line of requestLines(method, path, headers)) wire(line);
    try {
      await response.head();
    } catch (error) {
      wire?.(`R ${messageOf(error)}`);
      if (agent !== singleUseAgent && isStaleConnection(error))
        return request(url, headers, signal, upload, singleUseAgent);
      throw error;
    }
    if (wire) for (const line of responseLines(path, response)) wire(line);
    if (response.status !== 407 || !proxy) return response;
    response.discard();
    throw proxyRefusal(proxy, response.status, host);
  }

  return {
    request,
    requireAllowed: (from, host) => openResolver(from, resolver.any).check(host),
    close(): void {
      closed = true;
      for (const socket of sockets) socket.destroy(connectionLost());
    },
  };
}
