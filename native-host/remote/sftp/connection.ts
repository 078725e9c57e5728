import type { Socket } from 'node:net';
import type { Client, SFTPWrapper } from 'ssh2';
import { formatDuration } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { WireLog } from '../interface/file-system.ts';
import { networkCause } from '../interface/network-cause.ts';

/** What the library keeps to itself. Its version is pinned for this. */
interface SftpInternals {
  readonly _maxReadLen: number;
  readonly _maxWriteLen: number;
  readonly _extensions: Readonly<Record<string, string | undefined>>;
  readonly _protocol: { channelWindowAdjust(channel: number, bytes: number): void };
  readonly incoming: { window: number };
  readonly outgoing: { readonly id: number };
}

type SendRequest<Result> = (sftp: SFTPWrapper, done: (error?: Error | null, result?: Result) => void) => unknown;

export const SFTP_STATUS = { endOfFile: 1, noSuchFile: 2, failure: 4 } as const;
/** How much the transfers may have under way together: enough for 200 MB/s at 40 ms. */
const BYTES_IN_FLIGHT = 8 * 1024 * 1024;

export class SftpRefusal extends Trouble {
  constructor(
    what: string,
    readonly status: number,
    said: string,
  ) {
    super(
      status === SFTP_STATUS.noSuchFile ? 'not-found' : 'refused',
      `The server refused to ${what}: ${said.replace(/\.$/, '')}.`,
    );
  }
}

/** One SSH connection with its SFTP session. Any number of requests may be under way. */
export class SftpConnection {
  /** Set once it is closed or broken. */
  failure?: unknown;
  /** How many files are being sent or fetched. */
  transfers = 0;
  readonly #internals: SftpInternals;
  readonly #pending = new Set<(error: unknown) => void>();
  readonly #silence: NodeJS.Timeout;

  constructor(
    private readonly client: Client,
    private readonly socket: Socket,
    private readonly sftp: SFTPWrapper,
    private readonly options: { place: string; timeoutMs: number; wire: WireLog },
  ) {
    this.#internals = sftp as unknown as SftpInternals;
    const broke = (error: unknown): void => this.#break(error ? networkCause(error) : 'the server hung up');
    client.on('error', broke).on('close', () => broke(undefined));
    sftp.on('error', broke).on('end', broke).on('close', broke);
    const silent = `no answer came within ${formatDuration(options.timeoutMs)}`;
    this.#silence = setTimeout(() => this.#pending.size > 0 && this.#break(silent), options.timeoutMs).unref();
  }

  /** The most that the server takes in one request. */
  get maxReadBytes(): number {
    return this.#internals._maxReadLen;
  }

  get maxWriteBytes(): number {
    return this.#internals._maxWriteLen;
  }

  /** How many bytes each transfer may have under way. */
  get shareBytes(): number {
    return BYTES_IN_FLIGHT / Math.max(1, this.transfers);
  }

  offers(extension: string): boolean {
    return this.#internals._extensions[extension] === '1';
  }

  /** `what` completes "The server refused to …". A `command` and its refusal go to the log. */
  request<Result = void>(what: string, command: string | undefined, send: SendRequest<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      if (this.#pending.size === 0) this.#silence.refresh();
      this.#pending.add(reject);
      this.#widenWindow();
      if (command) this.options.wire('S', command);
      send(this.sftp, (error, result) => {
        const status = (error as { code?: unknown } | undefined)?.code;
        if (error && typeof status !== 'number')
          return this.#break(/^No response|^Not connected/.test(error.message) ? 'the server hung up' : error.message);
        if (!this.#pending.delete(reject)) return;
        this.#silence.refresh();
        if (!error) return resolve(result as Result);
        if (command) this.options.wire('R', `${error.message} (${command})`);
        reject(new SftpRefusal(what, status as number, error.message));
      });
    });
  }

  close(reason: unknown): void {
    if (this.failure) return;
    this.failure = reason;
    clearTimeout(this.#silence);
    this.client.end();
    this.socket.destroy();
    for (const reject of this.#pending) reject(reason);
    this.#pending.clear();
  }

  #break(cause: string): void {
    this.close(new Trouble('interrupted', `The connection to ${this.options.place} broke off: ${cause}.`));
  }

  /**
   * The library lets the server send only 2 MB ahead, which is 50 MB/s at 40 ms. The server sends nothing that we have
   * not asked for, so the channel's window can stay open.
   */
  #widenWindow(): void {
    const { incoming, outgoing, _protocol } = this.#internals;
    if (incoming.window > 2 * BYTES_IN_FLIGHT) return;
    incoming.window += 2 * BYTES_IN_FLIGHT;
    _protocol.channelWindowAdjust(outgoing.id, 2 * BYTES_IN_FLIGHT);
  }
}
