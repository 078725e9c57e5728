import * as v from 'valibot';
import { HIGHLIGHT_COLORS } from '../diff/change.ts';

export const WEBHOOK_KINDS = ['json', 'ntfy', 'slack', 'discord', 'telegram'] as const;

export const FEED_NAME = 'changes.atom';

export const webhookSchema = v.object({
  kind: v.picklist(WEBHOOK_KINDS),
  url: v.pipe(v.string(), v.url(), v.regex(/^https?:/i)),
});

const changeSchema = v.object({
  kind: v.picklist(['added', 'removed', 'changed']),
  before: v.optional(v.string()),
  after: v.optional(v.string()),
  /** The changed words with a little of what is around them. */
  excerpt: v.array(v.object({ kind: v.picklist(['same', 'added', 'removed']), text: v.string() })),
});

/** One event of a watch. The optional fields quote the page, and are absent unless the user asked for content. */
export const alertSchema = v.object({
  /** `page` is sent after every check of a watch with `Diff = none`. */
  kind: v.picklist(['changed', 'page', 'failed', 'recovered']),
  name: v.string(),
  url: v.string(),
  at: v.number(),
  /** A line on what changed or failed, or the text of a `page`. */
  summary: v.optional(v.string()),
  changes: v.optional(v.array(changeSchema)),
  /** For a whole site: the first of the `pageCount` pages that changed. */
  pages: v.optional(
    v.array(
      v.object({
        kind: changeSchema.entries.kind,
        title: v.string(),
        url: v.string(),
        summary: v.optional(v.string()),
      }),
    ),
  ),
  pageCount: v.optional(v.number()),
  /** The summary says all that counts, as for a price that moved. */
  isSummaryWhole: v.optional(v.boolean()),
  /** The whole page, not yet sanitised. */
  page: v.optional(v.object({ html: v.string(), url: v.string(), color: v.optional(v.picklist(HIGHLIGHT_COLORS)) })),
});

export const mailboxSchema = v.object({ kind: v.literal('mail'), to: v.string(), from: v.optional(v.string()) });

/** An alert for one recipient. It stays in the outbox until it is delivered. */
export const outboxMessageSchema = v.object({
  id: v.string(),
  alert: alertSchema,
  to: v.variant('kind', [mailboxSchema, webhookSchema, v.object({ kind: v.literal('feed'), file: v.string() })]),
  /** When to try next. */
  dueAt: v.number(),
  attempts: v.number(),
  /** Why the last try failed. */
  error: v.optional(v.string()),
  /** The server asked not to be called before then. */
  retryAt: v.optional(v.number()),
  /**
   * The keys of all recipients of the alert. A key that is missing here was added later, perhaps to correct a typing
   * error.
   */
  recipients: v.optional(v.array(v.string())),
});

export type Webhook = v.InferOutput<typeof webhookSchema>;
export type Mailbox = v.InferOutput<typeof mailboxSchema>;
export type Alert = v.InferOutput<typeof alertSchema>;
export type AlertKind = Alert['kind'];
export type OutboxMessage = v.InferOutput<typeof outboxMessageSchema>;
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
