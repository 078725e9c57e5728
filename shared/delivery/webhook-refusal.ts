import * as v from 'valibot';
import { retryAfter } from '../net/fetcher.ts';
import { DAY, SECOND } from '../text/duration.ts';
import { shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { Trouble } from '../trouble.ts';
import { tryOrUndefined } from '../try-or-undefined.ts';
import type { Webhook } from './message.ts';

/** The server has asked for a pause. */
export class RateLimited extends Trouble {
  readonly waitMs: number;

  constructor(message: string, waitMs: number) {
    super('rate-limited', message);
    this.waitMs = Math.min(Math.max(waitMs, SECOND), DAY);
  }
}

/** Telegram gives its reason as `description`, Discord as `message` and ntfy as `error`. */
const bodySchema = v.object({
  description: v.optional(v.string()),
  message: v.optional(v.string()),
  error: v.optional(v.string()),
  parameters: v.optional(v.object({ retry_after: v.optional(v.number()) })),
});

/** ntfy names no pause. After a burst it takes one request in five to ten seconds. */
const USUAL_PAUSE_MS = 10 * SECOND;

/** What the four services say of a refusal. Any other server's answer may be of any size, and is not read. */
async function readRefusal(response: Response, kind: Webhook['kind']): Promise<v.InferOutput<typeof bodySchema>> {
  if (kind === 'json') {
    await response.body?.cancel();
    return {};
  }
  const text = await response.text().catch(() => '');
  // Slack answers with a word, such as `channel_is_archived`.
  if (/^[a-z_]+$/.test(text)) return { error: text };
  const body: unknown = tryOrUndefined(() => JSON.parse(text));
  return v.is(bodySchema, body) ? body : {};
}

/** The error for a reply that is no success. It names only the host, since the rest of the address is a secret. */
export async function refusalOf(response: Response, { kind, url }: Webhook): Promise<Trouble> {
  const { status, headers } = response;
  const { host, pathname } = new URL(url);
  const { description, message, error, parameters } = await readRefusal(response, kind);
  const said = oneLine(description ?? message ?? error ?? '');
  const secrets = pathname.split(/[/:]/).filter((part) => part.length > 3);
  const reason =
    said &&
    ` (${shorten(
      secrets.reduce((text, part) => text.replaceAll(part, '***'), said),
      200,
    )})`;
  const answered = `The webhook at ${host} answered ${status ? `HTTP ${status}` : 'with a redirect'}${reason}`;

  // Some services give fractions of a second, which the standard does not allow.
  const header = (name: string): string | undefined =>
    headers.get(name)?.replace(/^\d+\.\d+$/, (seconds) => String(Math.ceil(Number(seconds))));
  const askedMs = parameters?.retry_after ? parameters.retry_after * SECOND : retryAfter({ header }, Date.now());
  const waitMs = askedMs ?? (status === 429 && kind === 'ntfy' ? USUAL_PAUSE_MS : undefined);
  if ([429, 503].includes(status) && waitMs !== undefined) {
    return new RateLimited(`${answered} and asked for a pause.`, waitMs);
  }
  return new Trouble(status === 400 || status === 413 ? 'letter-refused' : 'http-error', `${answered}.`);
}
