import { pause } from '../pause.ts';
import { HOUR, MINUTE, SECOND } from '../text/duration.ts';
import { codeOf, messageOf } from '../trouble.ts';
import type { Alert, Letter, Mailbox } from './letter.ts';
import { recipientKey } from './recipient.ts';
import { type Post, RateLimited, sendWebhook } from './webhook.ts';

/** Where letters wait. */
export interface Outbox {
  remove(letter: Letter): Promise<unknown>;
  /** Stores a letter again after a failed try. */
  update(letter: Letter): Promise<unknown>;
}

interface Couriers {
  mail(alert: Alert, to: Mailbox): Promise<unknown>;
  feed(alert: Alert, file: string): Promise<unknown>;
  readonly post: Post;
  now(): number;
  /** Rejects when the delivery is stopped. */
  sleep?(ms: number): Promise<unknown>;
}

interface SendFailure {
  readonly error: string;
  readonly code?: string;
  readonly retryAt?: number;
}

/** How long one delivery waits for rate limits in all. Past that, letters stay for a later one. */
const RATE_LIMIT_WAIT_MS = 45 * SECOND;

/**
 * Sends letters in the order given, which should be the oldest first. One leaves the outbox only after it has arrived,
 * so a kill in between repeats it and never loses it. The result counts the letters still waiting, by their error.
 */
export async function deliver(
  letters: Iterable<Letter> | AsyncIterable<Letter>,
  outbox: Outbox,
  couriers: Couriers,
): Promise<Map<string, number>> {
  const { now, sleep = pause } = couriers;
  const waiting = new Map<string, number>();
  // Later letters stay behind one that failed. That keeps their order, and a server that is down costs one time-out.
  const blocked = new Map<string, SendFailure>();
  let waitLeftMs = RATE_LIMIT_WAIT_MS;

  async function attempt(letter: Letter): Promise<SendFailure | undefined> {
    let { retryAt = 0, error = '' } = letter;
    for (;;) {
      try {
        const waitMs = retryAt - now();
        if (waitMs > waitLeftMs) return { error, retryAt };
        if (waitMs > 0) {
          waitLeftMs -= waitMs;
          await sleep(waitMs);
        }
        await send(letter, couriers);
        return undefined;
      } catch (cause) {
        if (!(cause instanceof RateLimited)) return { error: messageOf(cause), code: codeOf(cause), retryAt };
        [error, retryAt] = [cause.message, now() + cause.waitMs];
      }
    }
  }

  for await (const letter of letters) {
    const recipient = recipientKey(letter.to);
    const server = letter.to.kind === 'mail' ? 'mail' : recipient;
    const failure = blocked.get(server) ?? blocked.get(recipient) ?? (await attempt(letter));
    if (!failure) {
      await outbox.remove(letter);
      continue;
    }
    const { error, code, retryAt = 0 } = failure;
    // A letter that is refused for what it holds may never arrive, so it holds up no other.
    if (code !== 'letter-refused') blocked.set(code === 'recipient-refused' ? recipient : server, failure);
    waiting.set(error, (waiting.get(error) ?? 0) + 1);
    const dueAt = retryAt > now() ? retryAt : now() + Math.min(MINUTE * 2 ** letter.attempts, HOUR);
    await outbox.update({ ...letter, attempts: letter.attempts + 1, dueAt, error, retryAt });
  }
  return waiting;
}

function send({ alert, to }: Letter, couriers: Couriers): Promise<unknown> {
  if (to.kind === 'mail') return couriers.mail(alert, to);
  return to.kind === 'feed' ? couriers.feed(alert, to.file) : sendWebhook(couriers.post, to, alert);
}
