import { readMailAddresses } from '../../../../shared/delivery/mail-address.ts';
import { FEED_NAME, type Webhook } from '../../../../shared/delivery/message.ts';
import { readWebhooks } from '../../../../shared/delivery/webhook-address.ts';
import type { HighlightColor } from '../../../../shared/diff/change.ts';
import type { IgnoredBlock, Rules } from '../../../../shared/diff/rules.ts';
import { picksOf, withRegions } from '../../../../shared/diff/traits/picks.ts';
import type { RegionPick } from '../../../../shared/diff/traits/traits.ts';
import { parseWebUrl } from '../../../../shared/net/address.ts';
import { parseCharset } from '../../../../shared/text/charset.ts';
import { formatNumber, parseNumber, parsePercent } from '../../../../shared/text/numbers.ts';
import { defaultName } from '../../../../shared/watch/new-watch.ts';
import { DEFAULT_INTERVAL_MS } from '../../../../shared/watch/state.ts';
import type { IgnoreList, Watch, WatchWithSecrets } from '../../../../shared/watch/watch.ts';
import { type WatchEdit, watchAddress } from '../../../storage/watch/watches.ts';
import type { Form } from '../../../ui/hooks/use-form.ts';
import { splitList } from '../split-list.ts';
import { type RequestFormValues, requestEditOf, requestValuesOf } from './request-values.ts';

type TextField =
  | ('name' | 'url' | 'tags' | 'user' | 'password' | 'email' | 'charset')
  | ('only' | 'exclude' | 'ignoreWords' | 'appears' | 'disappears' | 'below' | 'above' | 'fallsBy');
type FlagField =
  'tracksPrice' | 'backInStock' | 'additionsOnly' | 'skipSeen' | 'content' | 'alwaysSend' | 'warns' | 'feed';

/** A watch as the edit form holds it. */
export interface WatchFormValues extends RequestFormValues, Record<TextField, string>, Record<FlagField, boolean> {
  intervalMs: number;
  color: HighlightColor;
  ignoreLists: IgnoreList[];
  ignoreBlocks: IgnoredBlock[];
  picks: RegionPick[];
  webhooks: Webhook[];
}

export type WatchForm = Form<WatchFormValues>;

export function formValuesOf({ watch, secrets }: WatchWithSecrets): WatchFormValues {
  const { rules = {}, conditions = {}, delivery = {} } = watch;
  const lines = (items: string[] = []): string => items.join('\n');
  const amount = (value?: number): string => (value === undefined ? '' : formatNumber(value));
  return {
    ...requestValuesOf({ watch, secrets }),
    name: watch.name,
    url: watch.url,
    tags: watch.tags?.join(', ') ?? '',
    intervalMs: watch.intervalMs ?? DEFAULT_INTERVAL_MS,
    color: watch.color ?? 'blue',
    rendered: watch.rendered,
    charset: watch.charset ?? '',
    user: secrets.login?.user ?? '',
    password: secrets.login?.password ?? '',
    only: lines(rules.only),
    exclude: lines(rules.exclude),
    picks: picksOf(rules),
    ignoreWords: lines(rules.ignoreWords),
    ignoreLists: watch.ignoreLists ?? [],
    ignoreBlocks: rules.ignoreBlocks ?? [],
    additionsOnly: rules.additionsOnly ?? false,
    appears: lines(conditions.appears),
    disappears: lines(conditions.disappears),
    below: amount(conditions.below),
    above: amount(conditions.above),
    fallsBy: conditions.fallsBy ? `${amount(conditions.fallsBy)}%` : '',
    backInStock: conditions.backInStock ?? false,
    tracksPrice: watch.track === 'price',
    skipSeen: conditions.skipSeen ?? false,
    email: [...(delivery.email ?? []), ...(delivery.emailLink ?? [])].join(', '),
    webhooks: secrets.webhooks ?? [],
    content: delivery.content ?? false,
    alwaysSend: watch.alwaysSend ?? false,
    feed: delivery.feed !== undefined,
    warns: !delivery.muteFailures,
  };
}

export function webhooksOf({ kind, url }: Webhook): Webhook[] {
  return readWebhooks(/^\s*(?!http)\w+:\/\//i.test(url) ? url.trim() : parseWebUrl(url).href, kind);
}

const linesIn = (text: string): string[] | undefined => (text.trim() ? splitList(text, /\n/) : undefined);

export function rulesIn(values: WatchFormValues, watch: Watch): Rules {
  const { ignoreBlocks, additionsOnly } = values;
  return {
    ...withRegions(watch.rules ?? {}, {
      only: linesIn(values.only),
      exclude: linesIn(values.exclude),
      picks: values.picks,
    }),
    ignoreBlocks,
    additionsOnly,
    ignoreWords: linesIn(values.ignoreWords),
  };
}

/** What the form does not show stays as it is in `stored`. */
export function editOf(values: WatchFormValues, stored: WatchWithSecrets): WatchEdit & { url: string } {
  const { watch, secrets } = stored;
  const { intervalMs, color, rendered, ignoreLists, alwaysSend, user, password } = values;
  const amount = (text: string): number | undefined => (text.trim() ? parseNumber(text) : undefined);
  const url = watchAddress(parseWebUrl(values.url).href);
  const sameSite = new URL(url).origin === new URL(watch.url).origin;
  const sameLogin = user === secrets.login?.user && password === secrets.login.password;
  // A password that was given for one site does not follow the watch to another.
  const login = sameLogin ? (sameSite ? secrets.login : undefined) : user ? { user, password } : undefined;
  const addresses = readMailAddresses(values.email);
  const linkOnly = (address: string): boolean => watch.delivery?.emailLink?.includes(address) ?? false;
  const { body, headers, ...request } = requestEditOf(values, stored, sameSite);
  return {
    ...request,
    url,
    intervalMs,
    color,
    rendered,
    ignoreLists,
    alwaysSend,
    name: values.name.trim() || defaultName(url),
    // An imported tag may hold a comma.
    tags: values.tags === watch.tags?.join(', ') ? watch.tags : splitList(values.tags),
    charset: values.charset.trim() ? parseCharset(values.charset) : undefined,
    track: values.tracksPrice ? 'price' : undefined,
    rules: rulesIn(values, watch),
    conditions: {
      appears: linesIn(values.appears),
      disappears: linesIn(values.disappears),
      below: amount(values.below),
      above: amount(values.above),
      fallsBy: values.fallsBy.trim() ? parsePercent(values.fallsBy) : undefined,
      backInStock: values.backInStock || undefined,
      skipSeen: values.skipSeen || undefined,
    },
    delivery: {
      ...watch.delivery,
      email: addresses.filter((address) => !linkOnly(address)),
      emailLink: addresses.filter(linkOnly),
      feed: values.feed ? FEED_NAME : undefined,
      content: values.content,
      muteFailures: !values.warns,
    },
    secrets: {
      login,
      headers,
      body,
      stepSecrets: secrets.stepSecrets,
      webhooks: values.webhooks.flatMap((hook) => (hook.url.trim() ? webhooksOf(hook) : [])),
    },
    startsOver: url !== watch.url,
  };
}
