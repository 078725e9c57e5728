import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, isIP, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';
import { Trouble } from '../../shared/trouble.ts';
import { proxyHeaders } from './login.ts';
import { networkTrouble } from './network-trouble.ts';
import { portOf, proxyRefusal } from './proxy.ts';
import { type Resolve, type Resolver, withoutBrackets } from './resolver.ts';

/** Node gives up on an address after 250 ms when it has another to try, which is too soon for a far server. */
const ATTEMPT_MS = 1000;

export interface Dialing {
  readonly resolver: Resolver;
  /** Certificates to trust instead of the usual authorities. */
  readonly ca?: string | Buffer;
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
  return target.protocol === 'https:' ? secure(socket, target, ['h2', 'http/1.1'], dialing) : socket;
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

async function secure(plain: Socket, url: URL, ALPNProtocols: string[], { ca, track }: Dialing): Promise<Socket> {
  const host = withoutBrackets(url.hostname);
  const servername = isIP(host) ? undefined : host.replace(/\.$/, '');
  const socket = connectTls({ socket: plain, host, servername, ALPNProtocols, ca, rejectUnauthorized: true });
  track(socket);
  await once(socket, 'secureConnect');
  return socket;
}

async function reachProxy(proxy: URL, dialing: Dialing): Promise<Socket> {
  try {
    const socket = await open(proxy, dialing.resolver.any, dialing);
    return proxy.protocol === 'https:' ? await secure(socket, proxy, ['http/1.1'], dialing) : socket;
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
