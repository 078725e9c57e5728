import { withoutLogin } from '../../net/address.ts';
import { loginOf } from '../../net/fetcher.ts';
import { splitSecrets } from '../../render/steps/step.ts';
import { badValue } from '../../text/values.ts';
import { findIgnoreFiles, type IgnoreFileReader } from '../ignore-words.ts';
import { defaultName, withoutBlanks } from '../new-watch.ts';
import { checkJsonBody, requestSettings } from '../request.ts';
import type { WatchWithSecrets } from '../watch.ts';
import type { ListValues } from './keys.ts';

/** One section of a url.list, with the defaults filled in. */
export interface ListEntry extends WatchWithSecrets {
  readonly line: number;
  readonly proxy?: string;
  /** The path of a cookies.txt. */
  readonly cookieFile?: string;
  /** Never run. */
  readonly program?: string;
  /** Ignore files that were not found. */
  readonly missing?: readonly string[];
}

export function entryOf(address: URL, values: ListValues, line: number, readIgnoreFile: IgnoreFileReader): ListEntry {
  const url = withoutLogin(address.href);
  const { words, lists, missing } = findIgnoreFiles(values.Ignore ?? [], readIgnoreFile);
  const { steps, stepSecrets } = splitSecrets(values.Step, url);
  if (steps && values.Rendered === false) throw badValue('Step needs the page to be drawn. Remove Rendered = no.');
  const { body, ...request } = requestSettings({
    method: values.Method,
    body: values.Body,
    rendered: values.Rendered || Boolean(steps),
  });
  const watch = withoutBlanks({
    url,
    name: values.Name ?? defaultName(url),
    prefix: values.Prefix,
    tags: [...(values.Tags ?? []), ...(values.Tag ?? [])],
    intervalMs: values.Every,
    during: values.During,
    timeZone: values.TimeZone,
    paused: values.Paused,
    rendered: values.Rendered,
    steps,
    alwaysSend: values.Diff === 'none' || undefined,
    color: values.Hicolor,
    track: values.Track,
    ignoreLists: lists,
    rules: withoutBlanks({
      only: values.Only,
      exclude: values.Exclude,
      picks: values.Picked,
      ignoreWords: [...words, ...(values.IgnoreWord ?? [])],
      ignoreBlocks: values.IgnoreBlock,
      additionsOnly: values.AdditionsOnly,
      tmin: values.Tmin,
      tmax: values.Tmax || undefined,
    }),
    conditions: withoutBlanks({
      appears: values.Appears,
      disappears: values.Disappears,
      below: values.Below,
      above: values.Above,
      fallsBy: values.FallsBy,
      backInStock: values.BackInStock,
      skipSeen: values.SkipSeen,
    }),
    delivery: withoutBlanks({
      email: values.Email,
      emailLink: values.EmailLink,
      mailFrom: values.MailFrom,
      feed: values.Feed,
      content: values.Content,
      muteFailures: values.EmailError === false || undefined,
    }),
    charset: values.Charset,
    ...request,
    userAgent: values.UserAgent,
    timeoutMs: values.Timeout,
    retries: values.Retry,
  });
  const secrets = withoutBlanks({
    login: loginOf(address) ?? values.Auth,
    headers: values.Header && Object.fromEntries(values.Header),
    body,
    stepSecrets,
    webhooks: values.Webhook,
  });
  checkJsonBody(secrets);
  return {
    watch,
    secrets,
    line,
    ...withoutBlanks({ proxy: values.Proxy, cookieFile: values.Cookies, program: values.Program, missing }),
  };
}
