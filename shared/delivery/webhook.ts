import { toBase64 } from '@exodus/bytes/base64.js';
import * as v from 'valibot';
import { LIMITS } from '../limits.ts';
import { withoutLogin } from '../net/address.ts';
import { basicAuthorization, loginOf, retryAfter } from '../net/fetcher.ts';
import { DAY, SECOND } from '../text/duration.ts';
import { shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { Trouble } from '../trouble.ts';
import { detailsOf, headlineOf } from './alert-text.ts';
import type { Alert, Webhook } from './message.ts';

/** The part of `fetch` that is needed. */
export type HttpPost = (url: string, init: RequestInit) => Promise<Response>;

interface Payload {
  readonly headers: Record<string, string>;
  readonly body: string;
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
    headers: { 'content-type': 'text/plain; charset=utf-8', title: headerText(headlineOf(alert)), click: alert.url },
    body: detailsOf(alert, 1300) || `${headlineOf(alert)}\n${alert.url}`,
  }),
  slack(alert): Payload {
    const plain = (text: string): object => ({
      type: 'section',
      text: { type: 'plain_text', text: slackText(text), emoji: false },
    });
    const link = {
      type: 'section',
      text: { type: 'mrkdwn', text: `<${slackText(alert.url).replaceAll('|', '%7C')}>` },
    };
    const details = detailsOf(alert, 590);
    return json({
      text: slackText(`${headlineOf(alert)}\n${alert.url}`),
      mrkdwn: false,
      unfurl_links: false,
      blocks: [plain(headlineOf(alert)), link, ...(details ? [plain(details)] : [])],
    });
  },
  discord(alert): Payload {
    const head = `**${discordText(headlineOf(alert))}**\n<${alert.url.slice(0, 500)}>`;
    const details = discordText(detailsOf(alert, Math.floor((1999 - head.length) / 2)));
    const suppressEmbeds = 4;
    return json({ content: `${head}\n${details}`.trim(), allowed_mentions: { parse: [] }, flags: suppressEmbeds });
  },
  // Without a `parse_mode`, Telegram reads no markup in the text.
  telegram(alert, { searchParams }): Payload {
    const head = `${headlineOf(alert)}\n${alert.url.slice(0, 1000)}`;
    return json({
      chat_id: searchParams.get('chat_id'),
      message_thread_id: Number(searchParams.get('message_thread_id')) || undefined,
      text: `${head}\n\n${detailsOf(alert, 4090 - head.length)}`.trim(),
      link_preview_options: { is_disabled: true },
    });
  },
};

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

const telegramRefusalSchema = v.object({
  description: v.optional(v.string()),
  parameters: v.optional(v.object({ retry_after: v.optional(v.number()) })),
});

/** Telegram says in the body why it refuses a message, and how long to wait. */
async function telegramRefusal(response: Response): Promise<v.InferOutput<typeof telegramRefusalSchema>> {
  const body: unknown = await response.json().catch(() => undefined);
  return v.is(telegramRefusalSchema, body) ? body : {};
}

/** A reply with `Retry-After`. */
export class RateLimited extends Trouble {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super('rate-limited', message);
    this.waitMs = Math.min(Math.max(waitMs, SECOND), DAY);
  }
}

/** Its errors name only the host, since the rest of the address is a secret. */
export async function sendWebhook(post: HttpPost, { kind, url }: Webhook, alert: Alert): Promise<void> {
  const { host } = new URL(url);
  const { headers, body } = PAYLOADS[kind](alert, new URL(url));
  const login = loginOf(new URL(url));
  if (login) headers.authorization = basicAuthorization(login);
  const signal = AbortSignal.timeout(LIMITS.silenceMs);
  const init: RequestInit = { method: 'POST', headers, body, signal, redirect: 'manual', credentials: 'omit' };
  const response = await post(withoutLogin(url), init).catch((cause: unknown) => {
    throw new Trouble('unreachable', `Could not reach the webhook at ${host}.`, { cause });
  });
  const { description, parameters } = kind === 'telegram' && !response.ok ? await telegramRefusal(response) : {};
  if (!response.bodyUsed) await response.body?.cancel();
  if (response.ok) return;
  // Some services give fractions of a second, which the standard does not allow.
  const header = (name: string): string | undefined =>
    response.headers.get(name)?.replace(/^\d+\.\d+$/, (seconds) => String(Math.ceil(Number(seconds))));
  const askedMs = parameters?.retry_after ? parameters.retry_after * SECOND : retryAfter({ header }, Date.now());
  const waitMs = [429, 503].includes(response.status) ? askedMs : undefined;
  if (waitMs !== undefined) {
    throw new RateLimited(`The webhook at ${host} answered HTTP ${response.status} and asked for a pause.`, waitMs);
  }
  const code = response.status === 400 || response.status === 413 ? 'letter-refused' : 'http-error';
  const answer = response.status ? `HTTP ${response.status}` : 'with a redirect';
  const reason = description ? ` (${shorten(oneLine(description).replace(/\d+:[\w-]+/g, '***'), 200)})` : '';
  throw new Trouble(code, `The webhook at ${host} answered ${answer}${reason}.`);
}
