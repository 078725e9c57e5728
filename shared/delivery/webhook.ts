import { toBase64 } from '@exodus/bytes/base64.js';
import { LIMITS } from '../limits.ts';
import { withoutLogin } from '../net/address.ts';
import { basicAuthorization, loginOf } from '../net/fetcher.ts';
import { shorten } from '../text/format.ts';
import { Trouble } from '../trouble.ts';
import { detailsOf, headlineOf } from './alert-text.ts';
import type { Alert, Webhook } from './message.ts';
import { refusalOf } from './webhook-refusal.ts';

/** The part of `fetch` that is needed. */
export type HttpPost = (url: string, init: RequestInit) => Promise<Response>;

interface Payload {
  readonly headers: Record<string, string>;
  readonly body: string;
  /** Where it goes, if not to the address as it was given. */
  readonly url?: string;
}

const json = (value: object): Payload => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
});

/** The request for each service. The lengths passed to `detailsOf` keep it within that service's size limit. */
const PAYLOADS: Readonly<Record<Webhook['kind'], (alert: Alert, address: URL) => Payload>> = {
  json: ({ kind, name, url, at, summary, changes, pages }) =>
    json({
      event: kind,
      name,
      url,
      time: new Date(at).toISOString(),
      summary,
      changes: changes?.map(({ kind, before, after }) => ({ kind, before, after })),
      pages,
    }),
  ntfy: (alert) => ({
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      title: headerText(headlineOf(alert)),
      click: linkOf(alert, 2000),
    },
    body: detailsOf(alert, 1300) || `${headlineOf(alert)}\n${linkOf(alert, 2000)}`,
  }),
  slack(alert): Payload {
    const plain = (text: string): object => ({
      type: 'section',
      text: { type: 'plain_text', text: slackText(text), emoji: false },
    });
    const link = {
      type: 'section',
      text: { type: 'mrkdwn', text: `<${slackText(linkOf(alert, 590)).replaceAll('|', '%7C')}>` },
    };
    const details = detailsOf(alert, 590);
    return json({
      text: slackText(`${headlineOf(alert)}\n${alert.url}`),
      mrkdwn: false,
      unfurl_links: false,
      blocks: [plain(headlineOf(alert)), link, ...(details ? [plain(details)] : [])],
    });
  },
  discord(alert, address): Payload {
    const head = `**${discordText(headlineOf(alert))}**\n<${linkOf(alert, 1000)}>`;
    const details = discordText(detailsOf(alert, Math.floor((1999 - head.length) / 2)));
    const suppressEmbeds = 4;
    return {
      ...json({ content: `${head}\n${details}`.trim(), allowed_mentions: { parse: [] }, flags: suppressEmbeds }),
      url: discordAddress(address),
    };
  },
  // Without a `parse_mode`, Telegram reads no markup in the text.
  telegram(alert, { searchParams }): Payload {
    const head = `${telegramText(headlineOf(alert))}\n${linkOf(alert, 2000)}`;
    const details = telegramText(detailsOf(alert, 4000 - head.length));
    return json({
      chat_id: searchParams.get('chat_id'),
      message_thread_id: Number(searchParams.get('message_thread_id')) || undefined,
      text: shorten(`${head}\n\n${details}`.trim(), 4096),
      link_preview_options: { is_disabled: true },
    });
  },
};

/** An address that is cut off leads nowhere, so one that is too long gives way to its site's. */
function linkOf({ url }: Alert, maxLength: number): string {
  const link = URL.parse(url)?.href ?? url;
  return link.length <= maxLength ? link : new URL('/', url).href;
}

/**
 * Without `wait`, Discord reports success for a message that it does not save. Without a version, as its settings give
 * the address, it counts `Retry-After` in milliseconds.
 */
function discordAddress(given: URL): string {
  const address = new URL(given);
  address.pathname = address.pathname.replace(/^\/api\/(?:v[67]\/)?webhooks\//, '/api/v10/webhooks/');
  address.searchParams.set('wait', 'true');
  return address.href;
}

/** RFC 2047, which ntfy reads. */
function headerText(text: string): string {
  return /[^ -~]|=\?/.test(text) ? `=?UTF-8?B?${toBase64(new TextEncoder().encode(text))}?=` : text;
}

/** Slack knows these three entities and no others. */
function slackText(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function discordText(text: string): string {
  return text.replace(/[\\*_~`|<>@#[\]]|:(?=\S)|^-/gm, '\\$&');
}

/** Telegram finds `@name` and `/command` even in plain text. An invisible word joiner keeps them text. */
function telegramText(text: string): string {
  return text.replace(/(https?:\/\/\S+)|(?<![\p{L}\p{N}_])[@/](?=\w)/gu, (found, link) => link ?? `${found}\u2060`);
}

/** Its errors name only the host, since the rest of the address is a secret. */
export async function sendWebhook(post: HttpPost, { kind, url }: Webhook, alert: Alert): Promise<void> {
  const { host } = new URL(url);
  const { headers, body, url: target = url } = PAYLOADS[kind](alert, new URL(url));
  const login = loginOf(new URL(url));
  if (login) headers.authorization = basicAuthorization(login);
  const signal = AbortSignal.timeout(LIMITS.silenceMs);
  const init: RequestInit = { method: 'POST', headers, body, signal, redirect: 'manual', credentials: 'omit' };
  const response = await post(withoutLogin(target), init).catch((cause: unknown) => {
    throw new Trouble('unreachable', `Could not reach the webhook at ${host}.`, { cause });
  });
  if (!response.ok) throw await refusalOf(response, { kind, url });
  await response.body?.cancel();
}
