import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext, type TLSSocket } from 'node:tls';
import { Trouble } from '../../shared/trouble.ts';
import { completeChain } from './issuer-certificates.ts';
import { proxyHeaders } from './login.ts';
import { networkTrouble } from './network-trouble.ts';
import { portOf, proxyRefusal } from './proxy.ts';
import { type Resolve, type Resolver, withoutBrackets } from './resolver.ts';

/** Node gives up on an address after 250 ms when it has another to try, which is too soon for a far server. */
const ATTEMPT_MS = 1000;

const MISSING_ISSUER = /^UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT_LOCALLY)$/;

export interface Dialing {
  readonly resolver: Resolver;
  /** Certificates to trust instead of the usual authorities. */
  readonly ca?: string | Buffer;
  /** For each host that omits its intermediate certificates, the trusted roots with those added. */
  readonly completedChains: Map<string, SecureContext>;
  /** Fetches a certificate from an address that `site` gave. */
  downloadCertificate(url: string, site: URL): Promise<Uint8Array>;
  /** Told of each socket as it is made, to end it in time. */
  track(socket: Socket): void;
}

/** A socket on which to ask for `target`: with TLS when that is HTTPS, and through the proxy when there is one. */
export async function dial(target: URL, proxy: URL | undefined, dialing: Dialing): Promise<Socket> {
  let socket: Socket;
  if (proxy) {
    await dialing.resolver.check(target.hostname);
    socket = await reachProxy(proxy, dialing);
    if (target.protocol === 'https:') await tunnel(socket, target, proxy);
  } else {
    socket = await open(target, dialing.resolver.allowed, dialing);
  }
  if (target.protocol !== 'https:') return socket;

  const { completedChains, downloadCertificate, ca } = dialing;
  const isCompleted = completedChains.has(target.host);
  const tls = await handshake(socket, target, ['h2', 'http/1.1'], dialing);
  if (isCompleted || !MISSING_ISSUER.test(String(tls.authorizationError))) return verified(tls);
  const peer = tls.getPeerCertificate(true);
  tls.destroy();
  const chain = await completeChain(peer, (url) => downloadCertificate(url, target), ca);
  if (!chain) return verified(tls);
  completedChains.set(target.host, createSecureContext({ ca: chain }));
  return dial(target, proxy, dialing);
}

async function open(url: URL, resolve: Resolve, { track }: Dialing): Promise<Socket> {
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
  { ca, completedChains, track }: Dialing,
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

async function reachProxy(proxy: URL, dialing: Dialing): Promise<Socket> {
  try {
    const socket = await open(proxy, dialing.resolver.any, dialing);
    return proxy.protocol === 'https:' ? verified(await handshake(socket, proxy, ['http/1.1'], dialing)) : socket;
  } catch (cause) {
    const { code, message } = networkTrouble(cause, proxy.host);
    throw new Trouble(code, `The proxy cannot be used. ${message}`, { cause });
  }
}

async function tunnel(socket: Socket, target: URL, proxy: URL): Promise<void> {
  const path = `${target.hostname}:${portOf(target)}`;
  const headers = { host: path, connection: 'keep-alive', ...proxyHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(asking, 'connect')) as [IncomingMessage];
  if (statusCode === 200) return;
  socket.destroy();
  throw proxyRefusal(proxy, statusCode, target.host);
}
