import { pause } from '../pause.ts';
import { HOUR, MINUTE, SECOND } from '../text/duration.ts';
import { codeOf, messageOf } from '../trouble.ts';
import type { Alert, Mailbox, OutboxMessage } from './message.ts';
import { recipientKey } from './message.ts';
import { type HttpPost, sendWebhook } from './webhook.ts';
import { RateLimited } from './webhook-refusal.ts';

export interface Outbox {
  remove(message: OutboxMessage): Promise<unknown>;
  /** Stores a message again after a failed try. */
  update(message: OutboxMessage): Promise<unknown>;
}

interface Senders {
  mail(alert: Alert, to: Mailbox): Promise<unknown>;
  feed(alert: Alert, file: string): Promise<unknown>;
  readonly post: HttpPost;
  now(): number;
  /** Rejects when the delivery is stopped. */
  sleep?(ms: number): Promise<unknown>;
}

interface SendFailure {
  readonly error: string;
  readonly code?: string;
  readonly retryAt?: number;
}

/** The longest that one delivery waits for rate limits. After that, messages stay for the next delivery. */
const RATE_LIMIT_WAIT_MS = 45 * SECOND;

/**
 * Sends messages in the order given, which should be the oldest first. One leaves the outbox only after it has arrived,
 * so a kill in between repeats it and never loses it. The result counts the messages still waiting, by their error.
 */
export async function deliver(
  messages: Iterable<OutboxMessage> | AsyncIterable<OutboxMessage>,
  outbox: Outbox,
  senders: Senders,
): Promise<Map<string, number>> {
  const { now, sleep = pause } = senders;
  const waiting = new Map<string, number>();
  // After a failure, later messages to that server are not tried. This keeps their order, and a server that is down
  // costs only one time-out.
  const blocked = new Map<string, SendFailure>();
  let waitLeftMs = RATE_LIMIT_WAIT_MS;

  async function attempt(message: OutboxMessage): Promise<SendFailure | undefined> {
    let { retryAt = 0, error = '' } = message;
    for (;;) {
      try {
        const waitMs = retryAt - now();
        if (waitMs > waitLeftMs) return { error, retryAt };
        if (waitMs > 0) {
          waitLeftMs -= waitMs;
          await sleep(waitMs);
        }
        await send(message, senders);
        return undefined;
      } catch (cause) {
        if (!(cause instanceof RateLimited)) return { error: messageOf(cause), code: codeOf(cause), retryAt };
        [error, retryAt] = [cause.message, now() + cause.waitMs];
      }
    }
  }

  for await (const message of messages) {
    const recipient = recipientKey(message.to);
    const server = message.to.kind === 'mail' ? 'mail' : recipient;
    const failure = blocked.get(server) ?? blocked.get(recipient) ?? (await attempt(message));
    if (!failure) {
      await outbox.remove(message);
      continue;
    }
    const { error, code, retryAt = 0 } = failure;
    // A message that is refused for its content may never be accepted, so it must not block the others.
    if (code !== 'letter-refused') blocked.set(code === 'recipient-refused' ? recipient : server, failure);
    waiting.set(error, (waiting.get(error) ?? 0) + 1);
    const dueAt = retryAt > now() ? retryAt : now() + Math.min(MINUTE * 2 ** message.attempts, HOUR);
    await outbox.update({ ...message, attempts: message.attempts + 1, dueAt, error, retryAt });
  }
  return waiting;
}

function send({ alert, to }: OutboxMessage, senders: Senders): Promise<unknown> {
  if (to.kind === 'mail') return senders.mail(alert, to);
  return to.kind === 'feed' ? senders.feed(alert, to.file) : sendWebhook(senders.post, to, alert);
}
