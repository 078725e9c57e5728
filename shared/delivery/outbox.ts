import { HOUR, MINUTE } from '../text/duration.ts';
import { codeOf, messageOf } from '../trouble.ts';
import type { Alert, Letter, Mailbox } from './letter.ts';
import { type Post, sendWebhook } from './webhook.ts';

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
}

/**
 * Sends letters in the order given, which should be the oldest first. One leaves the outbox only after it has arrived,
 * so a kill in between repeats it and never loses it. The result counts the letters still waiting, by their error.
 */
export async function deliver(
  letters: Iterable<Letter> | AsyncIterable<Letter>,
  outbox: Outbox,
  couriers: Couriers,
): Promise<Map<string, number>> {
  const waiting = new Map<string, number>();
  // A server that is down costs one time-out, not one for each letter.
  const down = new Map<string, string>();
  for await (const letter of letters) {
    const { to } = letter;
    const route = to.kind === 'mail' ? to.kind : JSON.stringify(to);
    let error = down.get(route);
    try {
      if (!error) await send(letter, couriers);
    } catch (cause) {
      error = messageOf(cause);
      if (codeOf(cause) !== 'letter-refused') down.set(route, error);
    }
    if (error === undefined) {
      await outbox.remove(letter);
      continue;
    }
    waiting.set(error, (waiting.get(error) ?? 0) + 1);
    const dueAt = couriers.now() + Math.min(MINUTE * 2 ** letter.attempts, HOUR);
    await outbox.update({ ...letter, attempts: letter.attempts + 1, dueAt, error });
  }
  return waiting;
}

function send({ alert, to }: Letter, couriers: Couriers): Promise<unknown> {
  if (to.kind === 'mail') return couriers.mail(alert, to);
  return to.kind === 'feed' ? couriers.feed(alert, to.file) : sendWebhook(couriers.post, to, alert);
}
