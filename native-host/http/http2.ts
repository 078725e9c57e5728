import { connect, constants } from 'node:http2';
import type { Socket } from 'node:net';
import { connectionLost, markReusedConnection } from './network-errors.ts';
import { KEEP_ALIVE_MS, MAX_HEADER_BYTES, type RawResponse, type Upload } from './raw-response.ts';

/** How much a server may send ahead on one stream. It caps the speed of a far download. */
const WINDOW_BYTES = 4 * 1024 * 1024;

export interface Http2Connection {
  readonly usable: boolean;
  send(path: string, headers: Record<string, string>, response: RawResponse, upload?: Upload): void;
}

/**
 * HTTP/2 on `socket`, any number of requests at once. It is Node's own rather than undici's, which fails the requests
 * in flight when a server sends GOAWAY.
 */
export function http2Connection(socket: Socket, origin: string): Http2Connection {
  const session = connect(origin, {
    createConnection: () => socket,
    maxSessionMemory: 128,
    maxHeaderListPairs: 1024,
    settings: { enablePush: false, initialWindowSize: WINDOW_BYTES, maxHeaderListSize: MAX_HEADER_BYTES },
  });
  session.once('connect', () => session.destroyed || session.setLocalWindowSize(4 * WINDOW_BYTES));
  // Each stream is told of the session's errors too.
  session.on('error', () => {});
  let requests = 0;
  let open = 0;
  let isDraining = false;
  // An idle session may be dead, so it takes no new requests. Its open ones may still be answered.
  session.setTimeout(KEEP_ALIVE_MS, () => {
    isDraining = true;
    if (open === 0) session.destroy();
  });
  session.unref();

  return {
    get usable(): boolean {
      return !isDraining && !session.closed && !session.destroyed && !socket.destroyed;
    },
    send(path, { host, ...headers }, response, upload): void {
      const post = upload && { ':method': upload.method, 'content-length': upload.body.length };
      const stream = session.request(
        { ':path': path, ':authority': host, ...headers, ...post },
        { endStream: !upload },
      );
      if (upload) stream.end(upload.body);
      const isReused = requests++ > 0;
      const fail = (error: Error): void => response.fail(isReused ? markReusedConnection(error) : error);
      let received = 0;
      open++;
      response.flow = { resume: () => stream.resume(), abort: () => stream.close(constants.NGHTTP2_CANCEL) };
      stream
        .on('response', (reply) => response.begin(reply[':status'] ?? 0, reply))
        .on('data', (chunk: Buffer) => {
          received += chunk.length;
          if (!response.push(chunk)) stream.pause();
        })
        .on('end', () => {
          // A stream that is reset ends too.
          const length =
            response.status === 304 || upload?.method === 'HEAD' ? undefined : response.headers['content-length'];
          if (response.status && (length ? received === Number(length) : !stream.rstCode)) response.end();
        })
        .on('error', fail)
        .on('close', () => {
          if (!response.ended) fail(connectionLost());
          if (--open === 0 && isDraining) session.destroy();
        });
    },
  };
}
