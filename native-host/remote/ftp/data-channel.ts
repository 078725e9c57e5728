import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import { formatDuration } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { networkCause } from '../interface/network-cause.ts';
import type { ControlConnection } from './control.ts';
import { connectSecurely, isSamePeer } from './tls.ts';

/** A slower transfer is given up, so that a server cannot hold a run for ever. */
const MIN_BYTES_PER_SECOND = 256;
/** All connections without TLS read into this one buffer, to avoid allocating one for each read. */
const READ_BUFFER = Buffer.allocUnsafeSlow(256 * 1024);

/** One data connection. It always goes to the control connection's host, since a server behind NAT names a wrong one. */
export class DataChannel {
  readonly connected: Promise<void>;
  /** Fulfilled when all has been sent or received, rejected as soon as anything goes wrong. */
  readonly done: Promise<void>;
  readonly #timeoutMs: number;
  readonly #ready: Promise<void>;
  #socket: Socket;
  #isConnected = false;
  #onChunk: (chunk: Buffer) => void = () => {};
  #finish = (): void => {};
  #reject: (error: unknown) => void = () => {};

  constructor(control: ControlConnection, host: string, port: number, timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.done = new Promise((resolve, reject) => {
      this.#finish = resolve;
      this.#reject = reject;
    });
    this.done.catch(() => {});
    const callback = (length: number): boolean => {
      this.#onChunk(READ_BUFFER.subarray(0, length));
      return true;
    };
    const onread = control.protectsData ? undefined : { buffer: READ_BUFFER, callback };
    this.#socket = this.#withErrorHandlers(
      connect({ host: control.socket.remoteAddress, port, noDelay: true, onread }).pause(),
    );
    this.connected = new Promise((resolve) => this.#socket.once('connect', resolve));
    this.#ready = this.connected.then(async () => {
      this.#isConnected = true;
      if (control.protectsData) await this.#secure(control, host);
    });
    this.#ready.catch((error) => this.abort(error));
  }

  /** `onChunk` must be done with each chunk when it returns. */
  async receive(onChunk: (chunk: Buffer) => void): Promise<void> {
    await this.#ready;
    const began = performance.now();
    const socket = this.#socket;
    this.#onChunk = (chunk) => {
      try {
        const elapsed = performance.now() - began;
        if (elapsed > this.#timeoutMs && socket.bytesRead < (MIN_BYTES_PER_SECOND * elapsed) / 1000) {
          throw new Trouble('too-slow', 'The server is sending too slowly to finish.');
        }
        onChunk(chunk);
      } catch (error) {
        this.abort(error);
      }
    };
    socket.once('end', this.#finish).on('data', this.#onChunk).resume();
  }

  /** Each chunk is written out before the next is asked for, so the caller may reuse its buffer. */
  async send(chunks: Iterable<Uint8Array>): Promise<void> {
    await this.#ready;
    // Unread bytes, such as a TLS ticket, would turn our close into a reset.
    const socket = this.#socket.resume();
    for (const chunk of chunks) {
      if (await new Promise((written) => socket.write(chunk, written))) return;
    }
    socket.end(this.#finish);
  }

  abort(reason: unknown): void {
    this.#reject(reason);
    this.#socket.destroy();
  }

  async #secure(control: ControlConnection, host: string): Promise<void> {
    const session = control.tlsSessionStore ?? (control.socket as TLSSocket).getSession();
    const socket = connectSecurely(host, { socket: this.#socket.setTimeout(0), session });
    // A TLS 1.3 ticket may be good for one use only.
    socket.on('session', (next) => {
      control.tlsSessionStore = next;
    });
    this.#socket = this.#withErrorHandlers(socket);
    await once(socket, 'secureConnect');
    if (!isSamePeer(socket, control)) {
      throw new Trouble('bad-certificate', `A data connection of ${host} showed another certificate.`);
    }
  }

  #withErrorHandlers(socket: Socket): Socket {
    const fail = (cause: string): void =>
      this.abort(
        this.#isConnected
          ? new Trouble('interrupted', `The transfer broke off: ${cause}.`)
          : new Trouble(
              'no-data-channel',
              `No data connection could be made (${cause}). A firewall may be in the way.`,
            ),
      );
    return socket
      .setTimeout(this.#timeoutMs, () => fail(`nothing moved for ${formatDuration(this.#timeoutMs)}`))
      .on('error', (error) => fail(networkCause(error).replace(/\. .*/, '')))
      .on('close', () => this.#socket === socket && fail('the server hung up'));
  }
}
