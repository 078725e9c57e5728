import type { OutboxMessage } from './message.ts';

export type Recipient = OutboxMessage['to'];

/** Identifies a recipient, as in `mail ann@example.org`. The sender and the webhook's format are no part of it. */
export function recipientKey(to: Recipient): string {
  if (to.kind === 'mail') return `mail ${to.to.toLowerCase()}`;
  return to.kind === 'feed' ? `feed ${to.file}` : `webhook ${to.url}`;
}

/** For messages. Only the host of a webhook is shown, since the rest of its address is a secret. */
export function describeRecipient(to: Recipient): string {
  if (to.kind === 'mail') return to.to;
  return to.kind === 'feed' ? to.file : `the webhook at ${new URL(to.url).host}`;
}
