import * as v from 'valibot';
import { readMailAddresses } from '../delivery/mail-address.ts';
import { type Alert, mailboxSchema, webhookSchema } from '../delivery/message.ts';
import { readWebhooks } from '../delivery/webhook-address.ts';
import { Trouble } from '../trouble.ts';
import { CHANGE_KINDS, describeChanges, headingOf, type SiteChanges } from './site-changes.ts';

/** What makes a mirror job tell of the site's changes. */
export const siteWatchSchema = v.object({
  /** Beside the notification. A webhook's address is a secret. */
  recipients: v.array(v.variant('kind', [mailboxSchema, webhookSchema])),
  /** Reports up to this time have been put in the outbox. */
  toldUpTo: v.number(),
  /** The recipients have been told that the job fails. */
  isFailing: v.optional(v.boolean()),
  /** The text of a notification that no browser has shown yet. */
  unshown: v.optional(v.string()),
  /** Why messages are still in the outbox. */
  error: v.optional(v.string()),
  /** When the outbox is next to be sent, while it may hold messages. */
  retryAt: v.optional(v.number()),
});

export type SiteWatch = v.InferOutput<typeof siteWatchSchema>;

/** A watch as the extension sees it: its recipients are only named. */
export interface SiteWatchView extends Pick<SiteWatch, 'unshown' | 'error' | 'retryAt'> {
  readonly recipients: readonly string[];
}

const DIGEST_PAGES = 200;

/** Mail addresses, or the address of a webhook. */
export function readRecipients(typed: string): SiteWatch['recipients'] {
  const text = typed.trim();
  if (/^\w+:\/\//.test(text)) return readWebhooks(text);
  // The message does not quote it, since it may be a webhook's secret.
  if (text.includes('@') && !text.includes('/')) return readMailAddresses(text).map((to) => ({ kind: 'mail', to }));
  throw new Trouble('bad-address', 'Write a mail address, or the whole address of a webhook, with its https://.');
}

/** One alert for all that an update found. Without `withContent`, it holds only the counts. */
export function digestAlertOf(changes: SiteChanges, site: Pick<Alert, 'name' | 'url'>, withContent: boolean): Alert {
  const pages = CHANGE_KINDS.flatMap(([kind]) =>
    changes[kind].map((page) => ({ kind, title: headingOf(page), url: page.url, summary: page.summary })),
  );
  const alert = { ...site, kind: 'changed', at: changes.at, summary: describeChanges(changes) } as const;
  return withContent ? { ...alert, pages: pages.slice(0, DIGEST_PAGES), pageCount: pages.length } : alert;
}
