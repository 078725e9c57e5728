import type { WholeReply } from './exchange.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** Replies that the pages of one run share. When it is full, those that were used longest ago go. */
export class PartCache {
  readonly #replies = new Map<string, WholeReply>();
  readonly #loading = new Map<string, Promise<unknown>>();
  #bytes = 0;

  constructor(private readonly mayKeep: (reply: WholeReply) => boolean) {}

  async get(key: string, load: () => Promise<WholeReply>): Promise<WholeReply> {
    // Tabs ask for the same script at the same moment. If the first one's page is closed meanwhile, the others load it.
    if (this.#loading.has(key)) await this.#loading.get(key);
    const known = this.#replies.get(key);
    if (known) return this.#keep(key, known);
    const loading = load().then((reply) => (this.mayKeep(reply) ? this.#keep(key, reply) : reply));
    this.#loading.set(
      key,
      loading.catch(() => undefined).then(() => this.#loading.delete(key)),
    );
    return loading;
  }

  /** The reply, if it is here or on its way. */
  find(key: string): Promise<WholeReply | undefined> | undefined {
    const known = this.#replies.get(key);
    return known ? Promise.resolve(known) : this.#loading.get(key)?.then(() => this.#replies.get(key));
  }

  #keep(key: string, reply: WholeReply): WholeReply {
    this.#drop(key);
    this.#replies.set(key, reply);
    this.#bytes += reply.bytes.length;
    for (const oldest of this.#replies.keys()) {
      if (this.#bytes <= MAX_BYTES) break;
      this.#drop(oldest);
    }
    return reply;
  }

  #drop(key: string): void {
    this.#bytes -= this.#replies.get(key)?.bytes.length ?? 0;
    this.#replies.delete(key);
  }
}
