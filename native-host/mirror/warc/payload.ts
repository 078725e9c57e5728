import { createHash } from 'node:crypto';
import { appendFileSync, createReadStream, rmSync } from 'node:fs';
import { digestLabel } from './records.ts';

const MAX_HELD_BYTES = 1024 * 1024;

/** A response's body. A record begins with its length, so a large body waits in `spoolFile` until it is whole. */
export class Payload {
  length = 0;
  readonly #sha1 = createHash('sha1');
  #held: Uint8Array[] = [];
  #spooled = 0;

  constructor(private readonly spoolFile: string) {}

  add(chunk: Uint8Array): void {
    this.#sha1.update(chunk);
    this.#held.push(chunk);
    this.length += chunk.length;
    if (this.length - this.#spooled < MAX_HELD_BYTES) return;
    this.#spooled = this.length;
    appendFileSync(this.spoolFile, Buffer.concat(this.#held.splice(0)), { mode: 0o600 });
  }

  /** Call it once, when all has been added. */
  digest(): string {
    return digestLabel(this.#sha1);
  }

  /** Undefined when it is too large to hold. */
  get bytes(): Buffer | undefined {
    return this.#spooled > 0 ? undefined : Buffer.concat(this.#held);
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Uint8Array> {
    if (this.#spooled > 0) yield* createReadStream(this.spoolFile);
    yield* this.#held;
  }

  discard(): void {
    this.#held = [];
    if (this.#spooled > 0) rmSync(this.spoolFile, { force: true });
  }
}
