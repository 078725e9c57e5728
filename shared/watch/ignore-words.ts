import type { AddressEvidence } from '../diff/noise/address-evidence.ts';
import type { Rules } from '../diff/rules.ts';
import { linesOf } from '../text/user-file.ts';
import { IGNORE_LISTS, type IgnoreList, type Watch } from './watch.ts';

const words = (text: string): string[] => text.split(/,\s*/);

/** The lists that come with Sitewake. A url.list names them `months.ignore` and so on. */
const IGNORE_WORDS: Readonly<Record<IgnoreList, readonly string[]>> = {
  months: words(`January, February, March, April, May, June, July, August, September, October, November, December,
    Jan, Feb, Mar, Apr, Jun, Jul, Aug, Sep, Sept, Oct, Nov, Dec`),
  days: words(`Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday,
    Mon, Tue, Tues, Wed, Thu, Thur, Thurs, Fri, Sat, Sun`),
  general: words(`advertisement, advertisements, advert, sponsored, promoted, all rights reserved, copyright,
    last updated, last modified, page generated, page views, visitor number, visitors online, users online`),
};

/** An ignore file has one word or phrase a line. */
export function readIgnoreWords(text: string): string[] {
  return linesOf(text).flatMap((line) => (line.text === '' || /^#(?:\s|$)/.test(line.text) ? [] : [line.text]));
}

/** The rules to compare by: the watch's own, with the words of the lists that it has switched on. */
export function rulesOf(
  { rules: own = {}, ignoreLists = [] }: Pick<Watch, 'rules' | 'ignoreLists'>,
  { volatileAddresses, imageDigests }: AddressEvidence = {},
): Rules {
  const rules = volatileAddresses || imageDigests ? { ...own, evidence: { volatileAddresses, imageDigests } } : own;
  if (ignoreLists.length === 0) return rules;
  return {
    ...rules,
    ignoreWords: [...(rules.ignoreWords ?? []), ...ignoreLists.flatMap((list) => IGNORE_WORDS[list])],
  };
}

/** The words of an ignore file, or undefined when there is no such file. */
export type IgnoreFileReader = (name: string) => readonly string[] | undefined;

/** The user's own `months.ignore` wins over ours. */
export function findIgnoreFiles(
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
