import { type DrawnReply, type DrawnRequest, headerOf } from './exchange.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** Replies that the pages of one run share. When it is full, those that were used longest ago go. */
export class PartCache {
  readonly #replies = new Map<string, DrawnReply>();
  readonly #loading = new Map<string, Promise<unknown>>();
  #bytes = 0;

  constructor(private readonly mayKeep: (reply: DrawnReply) => boolean) {}

  async get(key: string, load: () => Promise<DrawnReply>): Promise<DrawnReply> {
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

  #keep(key: string, reply: DrawnReply): DrawnReply {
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

/** What identifies a script or style sheet with all that the server could vary it by. Data is never shared. */
export function sharedPartKey({ url, kind, method, headers = {} }: DrawnRequest): string | undefined {
  if (method || (kind !== 'script' && kind !== 'style')) return undefined;
  return JSON.stringify([url, Object.entries(headers).filter(([name]) => name !== 'referer')]);
}

export function isShareable(reply: DrawnReply): boolean {
  const isPersonal = /no-store|private/i.test(headerOf(reply, 'cache-control') ?? '') || headerOf(reply, 'set-cookie');
  return reply.status === 200 && !isPersonal && !/\*|referer/i.test(headerOf(reply, 'vary') ?? '');
}
