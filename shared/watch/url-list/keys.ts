import * as v from 'valibot';
import { readMailAddresses } from '../../delivery/mail-address.ts';
import { WEBHOOK_KINDS, type Webhook } from '../../delivery/message.ts';
import { readWebhooks } from '../../delivery/webhook-address.ts';
import { HIGHLIGHT_COLORS } from '../../diff/change.ts';
import { ignoredBlockSchema } from '../../diff/rules.ts';
import { pickSchema } from '../../diff/traits/traits.ts';
import { parseWebUrl } from '../../net/address.ts';
import type { Login } from '../../net/fetcher.ts';
import { parseRendered } from '../../render/choice.ts';
import type { Step } from '../../render/steps/step.ts';
import { validated } from '../../stored-format.ts';
import { parseCharset } from '../../text/charset.ts';
import { parseDuration, parseSeconds } from '../../text/duration.ts';
import { parseNumber, parsePercent } from '../../text/numbers.ts';
import { oneLine } from '../../text/one-line.ts';
import { badValue, wholeNumber, yesOrNo } from '../../text/values.ts';
import { METHODS, type Method, parseHeader } from '../request.ts';
import { checkSelector, parseCheckedStep } from '../selector.ts';
import { parseTimeWindows, parseTimeZone } from '../time-windows.ts';

function refuse(problem: string): never {
  throw badValue(problem);
}

function oneOf<Choice extends string>(text: string, choices: readonly Choice[]): Choice {
  return (
    choices.find((each) => each === text.toLowerCase()) ?? refuse(`"${text}" is not one of ${choices.join(', ')}.`)
  );
}

const text = (value: string): string => value;
const phrase = (value: string): string[] => [value];
const commaList = (value: string): string[] => value.split(/\s*,\s*/).filter(Boolean);
const selector = (value: string): string[] => [checkSelector(value)];

function login(value: string): Login {
  const [, user, password] = /^([^:]*):(.*)$/s.exec(value) ?? [];
  return user === undefined || password === undefined ? refuse('write user:password, or none.') : { user, password };
}

function method(value: string): Method {
  return METHODS.find((each) => each === value.toUpperCase()) ?? refuse(`"${value}" is neither GET nor POST.`);
}

function webhook(value: string): Webhook[] {
  const [, kind, url = ''] = /^(?:(\w+)\s+)?(\S+)$/.exec(value) ?? [];
  return readWebhooks(url, kind ? oneOf(kind, WEBHOOK_KINDS) : undefined);
}

function exported<Value>(schema: v.GenericSchema<unknown, Value>): (value: string) => Value[] {
  return (value) => [validated(v.pipe(v.string(), v.parseJson(), schema), value, 'this is not as an export wrote it')];
}

/** How the value of each key is read. A key whose value is a list may be given several times. */
export const KEYS = {
  URL: (value: string): URL => parseWebUrl(value.replace(/\s#.*|^<|>$/g, '')),
  Auth: login,
  Name: oneLine,
  Prefix: text,
  Diff: (value: string): string => oneOf(value.replace(/^webwiff$/i, 'webdiff'), ['webdiff', 'none']),
  Hicolor: (value: string) => oneOf(value.replace(/^gray$/i, 'grey'), HIGHLIGHT_COLORS),
  Ignore: commaList,
  Email: readMailAddresses,

  EmailLink: readMailAddresses,
  EmailError: yesOrNo,
  MailFrom: (value: string): string | undefined => readMailAddresses(value)[0],
  Proxy: (value: string): string => parseWebUrl(value.includes('://') ? value : `http://${value}`).href,
  Retry: wholeNumber(0),
  Timeout: parseSeconds,
  UserAgent: text,
  Tmin: wholeNumber(0),
  Tmax: wholeNumber(0),
  Program: text,

  Charset: parseCharset,
  Track: (value: string) => oneOf(value, ['price'] as const),
  Only: selector,
  Exclude: selector,
  Picked: exported(pickSchema),
  IgnoreWord: phrase,
  IgnoreBlock: exported(ignoredBlockSchema),
  AdditionsOnly: yesOrNo,
  Appears: phrase,
  Disappears: phrase,
  Below: parseNumber,
  Above: parseNumber,
  FallsBy: parsePercent,
  BackInStock: yesOrNo,
  SkipSeen: yesOrNo,
  Webhook: webhook,
  Feed: text,
  Content: yesOrNo,
  Header: (value: string): [string, string][] => [parseHeader(value)],
  Method: method,
  Body: text,
  Cookies: text,
  During: parseTimeWindows,
  TimeZone: parseTimeZone,
  Every: parseDuration,
  Tags: commaList,
  Tag: phrase,
  Paused: yesOrNo,
  Rendered: parseRendered,
  Step: (value: string): Step[] => [parseCheckedStep(value)],
};

export type ListKey = keyof typeof KEYS;
export type ListValues = { [Name in ListKey]?: ReturnType<(typeof KEYS)[Name]> };

/** An empty value or `none` clears the default that an earlier section set. */
export function clearsDefault(key: ListKey, value: string): boolean {
  return value === '' || (/^none$/i.test(value) && !['URL', 'Name', 'Prefix', 'Diff'].includes(key));
}
