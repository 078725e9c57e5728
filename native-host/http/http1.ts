import type { Socket } from 'node:net';
import Client from 'undici/lib/dispatcher/client.js';
import { tuneForShortJobs } from '../engine-flags.ts';
import { type Connection, type Exchange, IDLE_MS, MAX_HEADER_BYTES, type ReplyHeaders } from './exchange.ts';
import { connectionLost } from './network-trouble.ts';
import { tidyNextHead } from './reply-head.ts';

tuneForShortJobs();

/** HTTP/1.1 on `socket`, one request at a time. `onFree` is told when it can take the next. */
export function http1Connection(socket: Socket, onFree: (connection: Connection) => void): Connection {
  let current: Exchange | undefined;
  let handedOver = false;
  // undici takes a reset for the end of a body that has no stated length.
  socket.on('error', (error) => {
    if (!current?.headers['content-length'] && !current?.headers['transfer-encoding']) current?.fail(error);
  });
  // TLS may still report an error after closing, on which undici's listener throws.
  socket.once('close', () => socket.removeAllListeners('error').on('error', () => {}));
  // The socket is already open and each request names its host, so this origin is never used.
  const client = new Client('http://connected', {
    connect(_options, done): void {
      const again = handedOver;
      handedOver = true;
      queueMicrotask(() => (again ? done(connectionLost(), null) : done(null, socket)));
    },
    headersTimeout: 0,
    bodyTimeout: 0,
    keepAliveTimeout: IDLE_MS,
    keepAliveMaxTimeout: IDLE_MS,
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  const abort = (): void => void socket.destroy(connectionLost());

  const connection: Connection = {
    get usable(): boolean {
      return !socket.destroyed;
    },
    send(path, headers, exchange): void {
      current = exchange;
      exchange.flow = { abort, resume(): void {} };
      tidyNextHead(socket);
      client.dispatch(
        { method: 'GET', path, headers },
        {
          onConnect(): void {},
          onHeaders(status, raw, resume): boolean {
            exchange.flow = { abort, resume };
            if (status >= 200) exchange.begin(status, readHeaders(raw));
            // They have no body, but undici would miss one if they state a length.
            if (status === 204 || status === 304) exchange.end();
            return true;
          },
          onData: (chunk) => exchange.push(chunk),
          onComplete(): void {
            exchange.end();
            onFree(connection);
          },
          onError: (error) => exchange.fail(error),
        },
      );
    },
  };
  return connection;
}

function readHeaders(raw: readonly Buffer[]): ReplyHeaders {
  const headers: Record<string, string | string[]> = Object.create(null);
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index]?.toString('latin1').toLowerCase() ?? '';
    const value = raw[index + 1]?.toString('latin1').trim() ?? '';
    const earlier = headers[name];
    if (earlier === undefined) headers[name] = value;
    else if (typeof earlier === 'string') headers[name] = [earlier, value];
    else earlier.push(value);
  }
  return headers;
}
