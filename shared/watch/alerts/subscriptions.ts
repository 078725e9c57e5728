import type { OutboxMessage } from '../../delivery/message.ts';
import { type Recipient, recipientKey } from '../../delivery/message.ts';
import type { WatchWithSecrets } from '../watch.ts';

interface Subscription {
  readonly to: Recipient;
  readonly key: string;
  /** Gets what changed, and not only the name and link. */
  readonly content: boolean;
}

/** Where a watch sends its alerts. */
export function subscriptionsOf({ watch, secrets }: WatchWithSecrets): Subscription[] {
  const { email = [], emailLink = [], mailFrom: from, feed, content = false } = watch.delivery ?? {};
  const subscription = (to: Recipient, content: boolean): Subscription => ({ to, key: recipientKey(to), content });
  return [
    ...email.map((to) => subscription({ kind: 'mail', to, from }, content)),
    ...emailLink.map((to) => subscription({ kind: 'mail', to, from }, false)),
    ...(secrets.webhooks ?? []).map((to) => subscription(to, content)),
    ...(feed ? [subscription({ kind: 'feed', file: feed }, content)] : []),
  ];
}

/**
 * A waiting message as its watch would send it now, with no more content than is allowed now. If its address was
 * replaced by another, as when a typing error is corrected, it goes there. Undefined if its recipient was removed.
 */
export function readdress<Queued extends OutboxMessage>(
  message: Queued,
  subscriptions: readonly Subscription[],
): Queued | undefined {
  const key = recipientKey(message.to);
  const current = subscriptions.map((each) => each.key);
  // Messages stored by the first release have no `recipients`.
  const { recipients = current } = message;
  const isSameChannel = (other: string): boolean => other.split(' ', 1)[0] === key.split(' ', 1)[0];
  const removed = recipients.filter((each) => isSameChannel(each) && !current.includes(each));
  const added = current.filter((each) => isSameChannel(each) && !recipients.includes(each));
  const wanted = current.includes(key) ? key : added[removed.indexOf(key)];
  const subscription = subscriptions.find((each) => each.key === wanted);
  if (!subscription) return undefined;

  const { summary, changes, page, ...bare } = message.alert;
  const alert = subscription.content ? message.alert : bare;
  if (wanted === key) return { ...message, alert, to: subscription.to, recipients };
  const untried = { dueAt: 0, attempts: 0, error: undefined, retryAt: undefined };
  return { ...message, ...untried, alert, to: subscription.to, recipients: current };
}
