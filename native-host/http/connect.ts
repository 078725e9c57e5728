import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext, type TLSSocket } from 'node:tls';
import { withoutBrackets } from '../../shared/net/address.ts';
import { Trouble } from '../../shared/trouble.ts';
import { completeChain } from './issuer-certificates.ts';
import { networkTrouble } from './network-errors.ts';
import { portOf, proxyHeaders, proxyRefusal } from './proxy.ts';
import type { Resolve, Resolver } from './resolver.ts';

/** Node gives up on an address after 250 ms when it has another to try, which is too soon for a far server. */
const ATTEMPT_MS = 1000;

const MISSING_ISSUER = /^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT_LOCALLY)$/;

export interface ConnectOptions {
  readonly resolver: Resolver;
  /** Certificates to trust instead of the usual authorities. */
  readonly ca?: string | Buffer;
  /** For each host that omits its intermediate certificates, the trusted roots with those added. */
  readonly completedChains: Map<string, SecureContext>;
  /** Fetches a certificate from an address that `site` gave. */
  downloadCertificate(url: string, site: URL): Promise<Uint8Array>;
  /** The HTTP versions to offer by ALPN. */
  readonly protocols: string[];
  /** Called with each new socket, so that the caller can time it out and close it. */
  track(socket: Socket): void;
}

/** Opens a socket to `target`, with TLS for HTTPS, and through the proxy if there is one. */
export async function connectTo(target: URL, proxy: URL | undefined, options: ConnectOptions): Promise<Socket> {
  let socket: Socket;
  if (proxy) {
    await options.resolver.check(target.hostname);
    socket = await connectToProxy(proxy, options);
    if (target.protocol === 'https:') await tunnel(socket, target, proxy);
  } else {
    socket = await open(target, options.resolver.allowed, options);
  }
  if (target.protocol !== 'https:') return socket;

  const { completedChains, downloadCertificate, ca } = options;
  const isCompleted = completedChains.has(target.host);
  const tls = await handshake(socket, target, options.protocols, options);
  if (isCompleted || !MISSING_ISSUER.test(String(tls.authorizationError))) return verified(tls);
  const peer = tls.getPeerCertificate(true);
  tls.destroy();
  const chain = await completeChain(peer, (url) => downloadCertificate(url, target), ca);
  if (!chain) return verified(tls);
  completedChains.set(target.host, createSecureContext({ ca: chain }));
  return connectTo(target, proxy, options);
}

async function open(url: URL, resolve: Resolve, { track }: ConnectOptions): Promise<Socket> {
  const addresses = [...(await resolve(url.hostname))];
  const socket = connect({
    host: withoutBrackets(url.hostname),
    port: portOf(url),
    noDelay: true,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ATTEMPT_MS,
    lookup: (_name, _options, done) => process.nextTick(done, null, addresses),
  });
  track(socket);
  await once(socket, 'connect');
  return socket;
}

/** Pass the result through `verified`. Node's own refusal would close the socket before its certificate can be read. */
async function handshake(
  plain: Socket,
  url: URL,
  ALPNProtocols: string[],
  { ca, completedChains, track }: ConnectOptions,
): Promise<TLSSocket> {
  const secureContext = completedChains.get(url.host);
  const host = withoutBrackets(url.hostname);
  const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
  const socket = connectTls({
    socket: plain,
    host,
    servername,
    ALPNProtocols,
    ca,
    secureContext,
    rejectUnauthorized: false,
  });
  track(socket);
  await once(socket, 'secureConnect');
  return socket;
}

function verified(socket: TLSSocket): TLSSocket {
  if (socket.authorized) return socket;
  socket.destroy();
  const code = String(socket.authorizationError);
  throw Object.assign(new Error(`Its certificate was refused (${code}).`), { code });
}

async function connectToProxy(proxy: URL, options: ConnectOptions): Promise<Socket> {
  try {
    const socket = await open(proxy, options.resolver.any, options);
    return proxy.protocol === 'https:' ? verified(await handshake(socket, proxy, ['http/1.1'], options)) : socket;
  } catch (cause) {
    const { code, message } = networkTrouble(cause, proxy.host);
    throw new Trouble(code, `The proxy cannot be used. ${message}`, { cause });
  }
}

async function tunnel(socket: Socket, target: URL, proxy: URL): Promise<void> {
  const path = `${target.hostname}:${portOf(target)}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  const connectRequest = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(connectRequest, 'connect')) as [IncomingMessage];
  if (statusCode === 200) return;
  socket.destroy();
  throw proxyRefusal(proxy, statusCode, target.host);
}
