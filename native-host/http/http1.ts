import { subscribe } from 'node:diagnostics_channel';
import type { Socket } from 'node:net';
import { Agent, type DiagnosticsChannel, type Dispatcher } from 'undici';
import { codeOf } from '../../shared/trouble.ts';
import { connectionLost, markReusedConnection } from './network-errors.ts';
import { normalizeNextHead } from './normalize-head.ts';
import { KEEP_ALIVE_MS, MAX_HEADER_BYTES, type RawResponse } from './raw-response.ts';

/** How many requests each of our sockets has carried. The channel also reports those of Node's own `fetch`. */
const requestCounts = new WeakMap<Socket, number>();

subscribe('undici:client:sendHeaders', (message) => {
  const { socket } = message as DiagnosticsChannel.ClientSendHeadersMessage;
  const count = requestCounts.get(socket);
  if (count === undefined) return;
  requestCounts.set(socket, count + 1);
  normalizeNextHead(socket);
});

/** undici's pool of HTTP/1.1 connections, on the sockets that `connect` opens. */
export function http1Agent(connect: (origin: URL) => Promise<Socket>, keepAlive: boolean): Agent {
  return new Agent({
    connect({ protocol, host }, done): void {
      connect(new URL(`${protocol}//${host}`)).then(
        (socket) => done(null, watchErrors(socket)),
        (error) => done(error, null),
      );
    },
    pipelining: keepAlive ? 1 : 0,
    // RawResponse times both HTTP versions.
    headersTimeout: 0,
    bodyTimeout: 0,
    keepAliveTimeout: KEEP_ALIVE_MS,
    keepAliveMaxTimeout: KEEP_ALIVE_MS,
    maxHeaderSize: MAX_HEADER_BYTES,
  });
}

/** Writes what undici receives to `response`. */
export function http1Handler(response: RawResponse): Dispatcher.DispatchHandler {
  return {
    onRequestStart(controller): void {
      response.flow = { resume: () => controller.resume(), abort: () => controller.abort(connectionLost()) };
      if (response.ended) response.flow.abort();
    },
    onResponseStart(_controller, status, headers): void {
      if (status >= 200) response.begin(status, headers);
      // These have no body, but undici would report a missing one if they state a length.
      if (status === 204 || status === 304) response.end();
    },
    onResponseData(controller, chunk): void {
      if (!response.push(chunk)) controller.pause();
    },
    onResponseEnd: () => response.end(),
    onResponseError: (_controller, error) => response.fail(error),
  };
}

function watchErrors(socket: Socket): Socket {
  requestCounts.set(socket, 0);
  socket.on('error', (error) => {
    // undici takes ECONNRESET for the proper end of a body that has no stated length.
    if (codeOf(error) === 'ECONNRESET') Object.assign(error, { code: 'ECONNABORTED' });
    if (Number(requestCounts.get(socket)) > 1) markReusedConnection(error);
  });
  // TLS may still report an error after closing, on which undici's listener throws.
  return socket.once('close', () => socket.removeAllListeners('error').on('error', () => {}));
}
