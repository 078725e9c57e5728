import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { isTransient } from '../interface/errors.ts';
import type { ControlConnection } from './control.ts';
import type { DataChannel } from './data-channel.ts';
import { logIn, type ServerProfile } from './login.ts';
import { FtpRefusal, type FtpReply } from './reply.ts';
import { type DataTransfer, runTransfer } from './transfer.ts';

interface QueuedTask<Work, Result> {
  readonly work: Work;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const BATCH = 200;
const TRIES = 4;

/**
 * The connections to one server. A free connection takes the queued commands and one transfer and sends them in one
 * write, so checks and renames cost no round trips of their own.
 */
export class FtpPool {
  readonly profile: ServerProfile;
  /** Set when the pool is closed, or the server is gone for good. */
  failure?: unknown;
  readonly #closing = new AbortController();
  readonly #controls = new Set<ControlConnection>();
  readonly #channels = new Set<DataChannel>();
  readonly #ready = new Set<ControlConnection>();
  readonly #busy = new Set<ControlConnection>();
  readonly #commands: QueuedTask<readonly string[], FtpReply[]>[] = [];
  readonly #transfers: QueuedTask<DataTransfer, FtpReply>[] = [];
  /** How many connections may work at once, and how many the server lets us open just now. */
  #maxBusy: number;
  #maxOpen: number;
  #opening = 0;
  /** How many commands are queued. */
  #backlog = 0;
  #isScheduled = false;

  constructor(profile: ServerProfile, connections: number) {
    this.profile = profile;
    this.#maxBusy = this.#maxOpen = connections;
  }

  /** About how many commands share one write. */
  get batchSize(): number {
    return this.profile.pipelined ? BATCH : 1;
  }

  /** The commands go out together on one connection, and again if that drops. */
  ask(...commands: string[]): Promise<FtpReply[]> {
    return this.retrying(() => {
      this.#backlog += commands.length;
      return this.#enqueue(this.#commands, commands);
    });
  }

  transfer(transfer: DataTransfer): Promise<FtpReply> {
    return this.#enqueue(this.#transfers, transfer);
  }

  /** Repeats `work` after a transient failure, and falls back to plainer ways of talking to the server. */
  async retrying<Result>(work: () => Promise<Result>, progress?: () => number): Promise<Result> {
    const { profile } = this;
    let furthest = 0;
    for (let failures = 1; ; failures++) {
      const { passive, pipelined } = profile;
      try {
        return await work();
      } catch (error) {
        if (this.failure || !isTransient(error)) throw this.failure ?? error;
        if (progress && progress() > furthest) [furthest, failures] = [progress(), 0];
        if (failures >= TRIES) throw error;
        const isRefused = codeOf(error) === 'no-data-channel';
        // It may have fewer passive ports than we have connections.
        if (isRefused && (profile.hasTransferred || failures > 1))
          this.#maxBusy = this.#maxOpen = Math.max(1, this.#maxOpen - failures);
        if (passive !== profile.passive) continue;
        // The server may not support pipelining, and a router may know only PASV.
        const isBlocked = isRefused && !profile.hasTransferred;
        if (isBlocked && passive === 'PASV' && !pipelined) throw error;
        if (isBlocked && !(pipelined && error instanceof FtpRefusal)) profile.passive = 'PASV';
        if (isBlocked || failures > 1) profile.pipelined = false;
        if (failures > 2) await sleep(profile.server.retryDelayMs, undefined, this.#closing);
      }
    }
  }

  preconnect(count: number): void {
    while (!this.failure && this.#ready.size + this.#opening < Math.min(count, this.#maxOpen)) void this.#open();
  }

  close(reason: unknown = new Trouble('stopped', 'It was stopped.')): void {
    this.failure ??= reason;
    this.#closing.abort();
    for (const channel of this.#channels) channel.abort(reason);
    for (const control of this.#controls) control.close();
    for (const task of [...this.#commands.splice(0), ...this.#transfers.splice(0)]) task.reject(reason);
  }

  #enqueue<Work, Result>(queue: QueuedTask<Work, Result>[], work: Work): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      queue.push({ work, resolve, reject });
      this.#scheduleDispatch();
    });
  }

  /** After this turn of the event loop, so that more commands can gather. */
  #scheduleDispatch(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    for (const control of this.#ready) {
      if (this.#busy.size >= this.#maxBusy || this.#commands.length + this.#transfers.length === 0) break;
      if (this.#busy.has(control)) continue;
      const enough = this.#backlog - this.batchSize;
      const last = this.#commands.findIndex(({ work }) => {
        this.#backlog -= work.length;
        return this.#backlog <= enough;
      });
      const commands = this.#commands.splice(0, last + 1 || Infinity);
      // Each listing queues more commands, so transfers wait while the queue is long.
      const isBacklogged = commands.length > 0 && this.#backlog > this.batchSize * this.#maxOpen;
      void this.#runBatch(control, commands, isBacklogged ? undefined : this.#transfers.shift());
    }
    const wanted = this.#transfers.length + this.#backlog / this.batchSize;
    // Only one until a login has worked, because eight tries of a wrong password get the address banned.
    const size = this.#ready.size > 0 ? this.#ready.size + Math.floor(wanted) : 1;
    if (wanted > 0 || this.#commands.length > 0) this.preconnect(size);
  }

  async #runBatch(
    control: ControlConnection,
    commands: QueuedTask<readonly string[], FtpReply[]>[],
    transfer?: QueuedTask<DataTransfer, FtpReply>,
  ): Promise<void> {
    this.#busy.add(control);
    control.pipelined = this.profile.pipelined;
    const answers = commands.map(({ work, resolve, reject }) =>
      Promise.all(work.map((command) => control.ask(command))).then(resolve, reject),
    );
    if (transfer) {
      await new Promise<void>((free) => {
        runTransfer(control, this.profile, transfer.work, this.#channels, free)
          .then(transfer.resolve, transfer.reject)
          .finally(free);
      });
    }
    await Promise.all(answers);
    this.#busy.delete(control);
    this.#scheduleDispatch();
  }

  /** Only the sole connection is retried. When a further one fails, that shows how many the server allows. */
  async #open(): Promise<void> {
    const { server, session } = this.profile;
    const isSole = this.#ready.size + this.#opening === 0;
    const attempts = isSole ? Math.max(server.attempts, session ? TRIES : 1) : 1;
    this.#opening++;
    try {
      for (let attempt = 1; ; attempt++) {
        try {
          const control = await logIn(this.profile, (opened) => this.#track(opened));
          if (control.failure) throw control.failure;
          this.#ready.add(control);
          if (isSole) this.#maxOpen = this.#maxBusy;
          return;
        } catch (error) {
          if (attempt >= attempts || !isTransient(error)) throw error;
          await sleep(server.retryDelayMs, undefined, this.#closing);
        }
      }
    } catch (error) {
      if (isSole) this.close(error);
      this.#maxOpen = Math.max(1, Math.min(this.#maxBusy, this.#ready.size + this.#opening - 1));
    } finally {
      this.#opening--;
      // Dispatch at once, so that a server that hangs up after each login fails the work instead of causing endless logins.
      this.#dispatch();
    }
  }

  #track(control: ControlConnection): void {
    if (this.failure) throw this.failure;
    this.#controls.add(control);
    void control.ended.then(() => {
      this.#controls.delete(control);
      this.#ready.delete(control);
      this.#scheduleDispatch();
    });
  }
}
