import { connect, constants } from 'node:http2';
import type { Socket } from 'node:net';
import { type Connection, IDLE_MS, MAX_HEADER_BYTES } from './exchange.ts';
import { connectionLost } from './network-trouble.ts';

/** How much a server may send ahead on one stream. It caps the speed of a far download. */
const WINDOW_BYTES = 4 * 1024 * 1024;

/**
 * HTTP/2 on `socket`, any number of requests at once. It is Node's own rather than undici's, which answers a GOAWAY by
 * dropping the connection and sending requests again whose bodies have begun, and takes a reset stream for a whole one.
 */
export function http2Connection(socket: Socket, origin: string): Connection {
  const session = connect(origin, {
    createConnection: () => socket,
    maxSessionMemory: 128,
    maxHeaderListPairs: 1024,
    settings: { enablePush: false, initialWindowSize: WINDOW_BYTES, maxHeaderListSize: MAX_HEADER_BYTES },
  });
  session.once('connect', () => session.destroyed || session.setLocalWindowSize(4 * WINDOW_BYTES));
  // Each stream is told of the session's errors too.
  session.on('error', () => {});
  let open = 0;
  let retired = false;
  // One that has gone quiet may be dead, so it takes no more requests. Those that it has may still be answered.
  session.setTimeout(IDLE_MS, () => {
    retired = true;
    if (open === 0) session.destroy();
  });
  session.unref();

  return {
    get usable(): boolean {
      return !retired && !session.closed && !session.destroyed && !socket.destroyed;
    },
    send(path, { host, ...headers }, exchange): void {
      const stream = session.request({ ':path': path, ':authority': host, ...headers });
      let received = 0;
      open++;
      exchange.flow = { resume: () => stream.resume(), abort: () => stream.close(constants.NGHTTP2_CANCEL) };
      stream
        .on('response', (reply) => exchange.begin(reply[':status'] ?? 0, reply))
        .on('data', (chunk: Buffer) => {
          received += chunk.length;
          if (!exchange.push(chunk)) stream.pause();
        })
        .on('end', () => {
          // A stream that is reset ends too.
          const length = exchange.status === 304 ? undefined : exchange.headers['content-length'];
          if (exchange.status && (length ? received === Number(length) : !stream.rstCode)) exchange.end();
        })
        .on('error', (error) => exchange.fail(error))
        .on('close', () => {
          if (!exchange.over) exchange.fail(connectionLost());
          if (--open === 0 && retired) session.destroy();
        });
    },
  };
}
