import { defaultName, splitLogin, withoutBlanks } from '../new-watch.ts';
import { IGNORE_LISTS, type IgnoreList, type WatchWithSecrets } from '../watch.ts';
import type { Values } from './keys.ts';

/** One section of a url.list, with the defaults filled in. */
export interface ListEntry extends WatchWithSecrets {
  readonly line: number;
  readonly proxy?: string;
  /** Never run. */
  readonly program?: string;
  /** Ignore files that were not found. */
  readonly missing?: readonly string[];
}

/** The words of an ignore file, or undefined when there is no such file. */
export type IgnoreFileReader = (name: string) => readonly string[] | undefined;

export function entryOf(address: URL, values: Values, line: number, readIgnoreFile: IgnoreFileReader): ListEntry {
  const { url, login } = splitLogin(address);
  const { words, lists, missing } = findIgnoreFiles(values.Ignore ?? [], readIgnoreFile);
  const watch = withoutBlanks({
    url,
    name: values.Name ?? defaultName(url),
    prefix: values.Prefix,
    tags: values.Tags,
    intervalMs: values.Every,
    paused: values.Paused,
    rendered: values.Rendered,
    alwaysSend: values.Diff === 'none' || undefined,
    color: values.Hicolor,
    ignoreLists: lists,
    rules: withoutBlanks({
      only: values.Only,
      exclude: values.Exclude,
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
    userAgent: values.UserAgent,
    timeoutMs: values.Timeout,
    retries: values.Retry,
  });
  const secrets = withoutBlanks({
    login: login ?? values.Auth,
    headers: values.Header && Object.fromEntries(values.Header),
    webhooks: values.Webhook,
  });
  return { watch, secrets, line, ...withoutBlanks({ proxy: values.Proxy, program: values.Program, missing }) };
}

/** The user's own `months.ignore` wins over ours. */
function findIgnoreFiles(
  names: readonly string[],
  read: IgnoreFileReader,
): { words: string[]; lists: IgnoreList[]; missing: string[] } {
  const absent = names.filter((name) => !read(name));
  const builtIn = (name: string): IgnoreList | undefined =>
    IGNORE_LISTS.find((list) => name.toLowerCase() === `${list}.ignore`);
  return {
    words: names.flatMap((name) => read(name) ?? []),
    lists: absent.flatMap((name) => builtIn(name) ?? []),
    missing: absent.filter((name) => !builtIn(name)),
  };
}
