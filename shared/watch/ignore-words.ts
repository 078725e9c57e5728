import type { Rules } from '../diff/rules.ts';
import { linesOf } from '../text/user-file.ts';
import type { IgnoreList, Watch } from './watch.ts';

const words = (text: string): string[] => text.split(/,\s*/);

/** The lists that come with Sitewake. A url.list names them `months.ignore` and so on. */
export const IGNORE_WORDS: Readonly<Record<IgnoreList, readonly string[]>> = {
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
export function rulesOf({ rules = {}, ignoreLists = [] }: Pick<Watch, 'rules' | 'ignoreLists'>): Rules {
  if (ignoreLists.length === 0) return rules;
  return {
    ...rules,
    ignoreWords: [...(rules.ignoreWords ?? []), ...ignoreLists.flatMap((list) => IGNORE_WORDS[list])],
  };
}
