import type { Socket } from 'node:net';
import type { TLSSocket } from 'node:tls';
import type { Connection, Exchange } from './exchange.ts';
import { http1Connection } from './http1.ts';
import { http2Connection } from './http2.ts';
import { proxyHeaders } from './login.ts';

/** The connections to one origin: one that all requests share under HTTP/2, otherwise one for each request in flight. */
export class Origin {
  readonly #url: URL;
  readonly #dial: () => Promise<Socket>;
  readonly #onUnused: () => void;
  readonly #idle: Connection[] = [];
  #shared: Connection | undefined;
  /** A connection in the making that may turn out to be HTTP/2, and so is worth waiting for. */
  #probe: Promise<Connection> | undefined;
  #mayShare: boolean;
  #sockets = 0;
  /** The proxy that is sent whole URLs. One that only tunnels is the dialling's business. */
  readonly relay: URL | undefined;

  constructor(url: URL, proxy: URL | undefined, dial: () => Promise<Socket>, onUnused: () => void) {
    this.#url = url;
    this.#dial = dial;
    this.#onUnused = onUnused;
    this.#mayShare = url.protocol === 'https:';
    this.relay = this.#mayShare ? undefined : proxy;
  }

  /** All that follows, a failure too, is told to `exchange`. `fresh` passes over connections that have lain idle. */
  async send(path: string, headers: Record<string, string>, exchange: Exchange, fresh: boolean): Promise<void> {
    try {
      let connection = this.#ready(fresh);
      exchange.reused = connection !== undefined;
      if (!connection && this.#probe) {
        await this.#probe;
        connection = this.#ready(true);
      }
      if (!connection) {
        const opening = this.#open(exchange);
        if (this.#mayShare) this.#probe = opening;
        connection = await opening;
      }
      if (exchange.over) return;
      if (!this.relay) connection.send(path, headers, exchange);
      else connection.send(this.#url.origin + path, { ...headers, ...proxyHeaders(this.relay) }, exchange);
    } catch (error) {
      exchange.fail(error);
    }
  }

  #ready(fresh: boolean): Connection | undefined {
    if (this.#shared?.usable) return this.#shared;
    while (!fresh && this.#idle.length > 0) {
      const connection = this.#idle.pop();
      if (connection?.usable) return connection;
    }
    return undefined;
  }

  async #open(first: Exchange): Promise<Connection> {
    this.#sockets++;
    const gone = (): void => {
      if (--this.#sockets === 0) this.#onUnused();
    };
    try {
      const socket = (await this.#dial()).once('close', gone);
      this.#mayShare = (socket as TLSSocket).alpnProtocol === 'h2';
      if (!this.#mayShare && first.over) socket.destroy();
      if (!this.#mayShare) return http1Connection(socket, (free) => this.#idle.push(free));
      this.#shared = http2Connection(socket, this.#url.origin);
      return this.#shared;
    } catch (error) {
      gone();
      throw error;
    } finally {
      this.#probe = undefined;
    }
  }
}
