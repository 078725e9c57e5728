import { readMailAddresses } from '../../delivery/mail-address.ts';
import type { Webhook } from '../../delivery/message.ts';
import { readWebhooks } from '../../delivery/webhook-address.ts';
import { isWebUrl, percentDecoded } from '../../net/address.ts';
import { messageOf } from '../../trouble.ts';
import { type DroppedSetting, minor } from './dropped-settings.ts';

interface AppriseRecipients {
  readonly webhooks: Webhook[];
  readonly email: string[];
  readonly losses: (string | DroppedSetting)[];
}

/** The recipients of Apprise addresses. One that cannot be served is named by its scheme, as the rest is secret. */
export function readAppriseAddresses(addresses: readonly string[]): AppriseRecipients {
  const found: AppriseRecipients = { webhooks: [], email: [], losses: [] };
  for (const address of new Set(addresses.map((each) => each.trim()))) {
    if (address === '' || address.startsWith('#')) continue;
    if (/^mailtos?:\/\//i.test(address)) {
      const email = mailRecipientsOf(address);
      found.email.push(...email);
      found.losses.push(
        email.length > 0
          ? minor('Its mail server. Set up mail in Settings.')
          : 'A mailto:// address. Enter its recipient.',
      );
      continue;
    }
    try {
      const webhooks = readWebhooks(address);
      found.webhooks.push(...webhooks);
      if (webhooks[0]?.kind === 'json' && !isWebUrl(address)) {
        found.losses.push('The fields of Apprise’s JSON. Its json:// address gets those of Sitewake.');
      }
    } catch (error) {
      found.losses.push(`A notification address: ${messageOf(error)}`);
    }
  }
  return found;
}

/** Without `to` or a path, Apprise writes to the account itself. A `bcc` stays blind, as each gets a mail of its own. */
function mailRecipientsOf(address: string): string[] {
  const url = URL.parse(address);
  if (!url) return [];
  const listed = (name: string): string[] => url.searchParams.getAll(name).filter(Boolean);
  const to = [
    ...url.pathname
      .split('/')
      .filter(Boolean)
      .map((part) => percentDecoded(part)),
    ...listed('to'),
  ];
  const user = listed('user')[0] ?? percentDecoded(url.username);
  const account = listed('from')[0] ?? (user.includes('@') ? user : `${user}@${url.hostname}`);
  try {
    return readMailAddresses([...(to.length > 0 ? to : [account]), ...listed('cc'), ...listed('bcc')].join(','));
  } catch {
    return [];
  }
}
