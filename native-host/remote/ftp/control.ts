import { FTPContext, FTPError } from 'basic-ftp';
import { formatDuration } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { WireLog } from '../interface/file-system.ts';
import { networkCause } from '../interface/network-cause.ts';
import { LISTING_BYTES } from './listing.ts';
import { type FtpReply, quoteReply } from './reply.ts';

interface PendingCommand {
  /** None for the greeting. */
  readonly command?: string;
  readonly timeoutMs: number;
  readonly onStarted?: () => void;
  resolve(reply: FtpReply): void;
  reject(error: unknown): void;
}

/**
 * Its reply holds a whole listing, in which a file named `213 End` could pass for the last line. So a PWD is sent
 * after it to mark the end: that reply has a slash, which no name can have.
 */
export const LIST_STATUS = 'STAT -a';

/**
 * A control connection that pipelines commands and matches the replies to them in order. basic-ftp's Client cannot
 * be used for this, because it closes the connection when a command is sent before the last is answered.
 */
export class ControlConnection extends FTPContext {
  /** Whether a command is sent before the one ahead of it has been answered. */
  pipelined = false;
  /** Whether data connections are encrypted. */
  protectsData = false;
  /** A transfer has failed, and the server may still send a second 226 or 426 for it. */
  expectsStrayReply = false;
  /** Why the connection is over. */
  failure?: Trouble;
  readonly ended: Promise<void>;
  /** The SHA-256 fingerprint of the server's certificate. */
  fingerprint?: string;
  readonly #waiting: PendingCommand[] = [];
  #sent = 0;
  #unfinishedLine = '';
  #status = '';
  #timer?: NodeJS.Timeout;
  #isTimeoutSuspended = false;

  constructor(
    private readonly address: string,
    private readonly timeoutMs: number,
    private readonly wire: WireLog,
  ) {
    super(0, 'latin1');
    // basic-ftp allows one task at a time, so this one lasts as long as the connection.
    this.ended = this.handle(undefined, (reply, task) => {
      if (reply instanceof FTPError || !(reply instanceof Error)) return this.#answer(reply);
      this.#fail(reply);
      task.resolve(undefined);
    });
  }

  /** Gives the final reply, whatever its code. `onStarted` hears the preliminary one. */
  ask(command?: string, timeoutMs = this.timeoutMs, onStarted?: () => void): Promise<FtpReply> {
    const reply = new Promise<FtpReply>((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      if (this.#waiting.push({ command, timeoutMs, onStarted, resolve, reject }) === 1) this.#restartTimer();
      this.#flush();
    });
    // When the connection drops, a caller stops at the first of its replies that fails.
    reply.catch(() => {});
    return reply;
  }

  /** The server is silent on this connection while data flows, so the timeout waits for `data` to end. */
  suspendTimeout(data: Promise<unknown>): void {
    const pending = this.#waiting.at(-1);
    this.#isTimeoutSuspended = true;
    this.#restartTimer();
    const resume = (): void => {
      if (this.#waiting[0] !== pending) return;
      this.#isTimeoutSuspended = false;
      this.#restartTimer();
    };
    data.then(resume, resume);
  }

  /** basic-ftp would take half a line for a reply, and many replies in one chunk for an overlong one. */
  protected override _onControlSocketData(chunk: string): void {
    const lines = (this.#unfinishedLine + chunk).split('\n');
    this.#unfinishedLine = lines.pop() ?? '';
    for (const line of lines) {
      if (this.#waiting[0]?.command === LIST_STATUS) this.#collectStatusLine(line);
      else super._onControlSocketData(`${line}\n`);
    }
    if (this.#unfinishedLine.length > 65_536) this.closeWithError(new Error('its reply has no end'));
  }

  #collectStatusLine(line: string): void {
    const gathered = this.#status;
    const isEnd = line.startsWith('257 "/');
    this.#status = isEnd ? '' : `${gathered}${line}\n`;
    if (isEnd) this.#answer({ code: Number.parseInt(gathered, 10), message: gathered.trimEnd() });
    else if (gathered.length > LISTING_BYTES) this.closeWithError(new Error('its reply has no end'));
    else if (this.#status.length >> 16 > gathered.length >> 16) this.#timer?.refresh();
  }

  #flush(): void {
    const { socket } = this;
    for (; this.#sent < (this.pipelined ? this.#waiting.length : Math.min(1, this.#waiting.length)); this.#sent++) {
      const command = this.#waiting[this.#sent]?.command;
      if (command === undefined) continue;
      if (!socket.writableCorked) {
        socket.cork();
        process.nextTick(() => socket.uncork());
      }
      this.wire('S', command.startsWith('PASS ') ? 'PASS ****' : command);
      this.send(command);
      if (command === LIST_STATUS) this.send('PWD');
    }
  }

  #answer(reply: FtpReply): void {
    this.wire('R', reply.message);
    const [pending] = this.#waiting;
    if (reply.code === 421) {
      this.closeWithError(new Error(`the server said ${quoteReply(reply)}`));
    } else if (reply.code < 200) {
      pending?.onStarted?.();
    } else if (pending && (pending.onStarted || !this.expectsStrayReply || ![226, 426].includes(reply.code))) {
      if (reply.code === 227 || reply.code === 229) this.expectsStrayReply = false;
      this.#waiting.shift();
      this.#sent--;
      this.#isTimeoutSuspended = false;
      this.#restartTimer();
      this.#flush();
      pending.resolve(reply);
    }
  }

  #restartTimer(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const timeoutMs = this.#isTimeoutSuspended ? 0 : this.#waiting[0]?.timeoutMs;
    if (!timeoutMs) return;
    const giveUp = (): void => {
      if (this.#timer === timer) this.closeWithError(new Error(`there was no answer in ${formatDuration(timeoutMs)}`));
    };
    // The sockets are read first, in case it was this process that was slow and the reply is waiting.
    const timer = setTimeout(() => setImmediate(giveUp), timeoutMs);
    this.#timer = timer;
  }

  #fail(cause: Error): void {
    clearTimeout(this.#timer);
    const message = `The connection to ${this.address} failed: ${networkCause(cause)}.`;
    this.failure = new Trouble('no-connection', message, { cause });
    for (const pending of this.#waiting.splice(0)) pending.reject(this.failure);
  }
}
