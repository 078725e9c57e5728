import { withoutLogin } from '../../net/address.ts';
import { formatStep } from '../../render/steps/syntax.ts';
import { formatDuration } from '../../text/duration.ts';
import { formatNumber } from '../../text/numbers.ts';
import { unquoted } from '../../text/values.ts';
import { BODY_LEFT_OUT } from '../request.ts';
import { formatTimeWindow } from '../time-windows.ts';
import type { Watch } from '../watch.ts';
import { clearsDefault, type ListKey } from './keys.ts';

const LINE_BREAKS = /[\p{Cc}\u2028\u2029]+/gu;

type KeyValue = string | number | boolean | readonly string[] | undefined;

/** A list that `sitewake watch` runs and the extension imports. It has no passwords, headers, bodies or webhooks. */
export function writeUrlList(watches: readonly Watch[]): string {
  return `${['# Pages watched by Sitewake. Check them with: sitewake watch url.list', ...watches.map(sectionOf)].join('\n\n')}\n`;
}

function sectionOf(watch: Watch): string {
  const { rules = {}, conditions = {}, delivery = {} } = watch;
  const duration = (ms?: number): KeyValue => (ms ? formatDuration(ms).replaceAll(',', '') : undefined);
  const number = (value?: number): KeyValue => (value === undefined ? undefined : formatNumber(value));
  const values: Partial<Record<ListKey, KeyValue>> = {
    URL: withoutLogin(watch.url),
    Name: watch.name,
    Prefix: watch.prefix,
    ...(watch.tags?.some((tag) => tag.includes(',')) ? { Tag: watch.tags } : { Tags: watch.tags?.join(', ') }),
    Every: duration(watch.intervalMs),
    During: watch.during?.map(formatTimeWindow),
    TimeZone: watch.timeZone,
    Paused: watch.paused,
    Rendered: watch.rendered === false ? 'no' : watch.rendered,
    Step: watch.steps?.map((step) => formatStep(step, watch.url)),
    Diff: watch.alwaysSend && 'none',
    Hicolor: watch.color,
    Track: watch.track,
    Only: rules.only,
    Exclude: rules.exclude,
    Picked: rules.picks?.map((pick) => JSON.stringify(pick)),
    Ignore: watch.ignoreLists?.map((list) => `${list}.ignore`).join(','),
    IgnoreWord: rules.ignoreWords,
    IgnoreBlock: rules.ignoreBlocks?.map((block) => JSON.stringify(block)),
    AdditionsOnly: rules.additionsOnly,
    Tmin: rules.tmin,
    Tmax: rules.tmax,
    Appears: conditions.appears,
    Disappears: conditions.disappears,
    Below: number(conditions.below),
    Above: number(conditions.above),
    FallsBy: conditions.fallsBy && `${number(conditions.fallsBy)}%`,
    BackInStock: conditions.backInStock,
    SkipSeen: conditions.skipSeen,
    Email: delivery.email?.join(', '),
    EmailLink: delivery.emailLink?.join(', '),
    EmailError: delivery.muteFailures && 'no',
    MailFrom: delivery.mailFrom,
    Feed: delivery.feed,
    // The command sends content unless told not to, and the extension only when told to.
    Content: delivery.content || (delivery.email?.length || delivery.feed ? 'no' : undefined),
    Charset: watch.charset,
    Method: watch.method,
    Body: watch.hasBody && BODY_LEFT_OUT,
    UserAgent: watch.userAgent,
    Timeout: duration(watch.timeoutMs),
    Retry: watch.retries,
  };
  return (Object.entries(values) as [ListKey, KeyValue][]).flatMap(([key, value]) => linesFor(key, value)).join('\n');
}

function linesFor(key: ListKey, value: KeyValue): string[] {
  if (typeof value === 'object') return value.flatMap((each) => linesFor(key, each));
  if (value === undefined || value === false) return [];
  // A line break in a page's title must not start a key of its own.
  const text = value === true ? 'yes' : String(value).replace(LINE_BREAKS, ' ').trim();
  if (text === '') return [];
  return [clearsDefault(key, text) || unquoted(text) !== text ? `${key} = "${text}"` : `${key} = ${text}`];
}
