// The rule for a failure under status 200: most of the last good copy's main content is gone, and there is a second sign.

import { NOTICE_LENGTH } from './evidence.ts';
import type { ContentOutline } from './outline.ts';
import { OUTAGE_WORDS } from './patterns.ts';

/** A shorter line that both copies have is most likely an item of a menu. */
const SENTENCE_LENGTH = 30;
/** Scripts without spaces are taken a character at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{M}]+/gu;
const ERROR_STATUS = /\b(?:40[34]|429|50[0234])\b(?! \p{L})/u;
const HOME_PATH = /^(?:\/[a-z]{2}(?:[-_][a-z]{2})?)?(?:\/(?:index|default|home)(?:\.\w+)?)?\/?$/i;

export const totalLength = (lines: readonly string[]): number => lines.reduce((sum, line) => sum + line.length, 0);
const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** Neighbouring words, which two unrelated texts seldom share. */
function wordPairsOf(line: string): string[] {
  const words = wordsOf(line);
  return words.length < 2 ? [words.join('')] : words.slice(1).map((word, index) => `${words[index]} ${word}`);
}

/** Tells whether a line is among `lines`, though it may have been edited. */
function similarLineMatcher(lines: readonly string[]): (line: string) => boolean {
  const known = new Set(lines.flatMap(wordPairsOf));
  return (line) => {
    const pairs = wordPairsOf(line);
    return 2 * pairs.filter((pair) => known.has(pair)).length >= pairs.length;
  };
}

export interface ContentLoss {
  /** The lines that replaced the lost content. */
  readonly added: readonly string[];
  /** The added lines are less than half as long as the lost ones. */
  readonly hasShrunk: boolean;
}

/** Undefined while most of the earlier main content is still there. */
export function lossBetween(earlier: ContentOutline, now: ContentOutline): ContentLoss | undefined {
  const [stays, wasThere] = [similarLineMatcher(now.lines), similarLineMatcher(earlier.lines)];
  let [gone, kept] = [0, 0];
  for (const line of earlier.lines) {
    if (!stays(line)) gone += line.length;
    else if (line.length >= SENTENCE_LENGTH) kept += line.length;
  }
  if (gone <= kept) return undefined;
  const added = now.lines.filter((line) => !wasThere(line));
  return { added, hasShrunk: 2 * totalLength(added) < gone };
}

/** Whether a short notice of an outage or a queue stands where the content was. Shrinking alone is a change. */
export function isOutage(earlier: ContentOutline, now: ContentOutline, { added, hasShrunk }: ContentLoss): boolean {
  if (totalLength(added) >= NOTICE_LENGTH) return false;
  if (now.reloads && !earlier.reloads) return true;
  // In any language, `404 – Shop` is an error page. `Room 404` after `Room 12` is not.
  if (hasShrunk && ERROR_STATUS.test(now.title) && !/\d/.test(earlier.title)) return true;
  const isRenamed = hasOtherHeading(earlier, now);
  if (isRenamed && hasShrunk && added.length > 0) return true;
  // A status page speaks of outages under its own heading, and at its usual length.
  const saysOutage = ({ title }: ContentOutline, lines: readonly string[]): boolean =>
    OUTAGE_WORDS.test([title, ...lines].join('\n'));
  return (isRenamed || hasShrunk || !earlier.heading) && saysOutage(now, added) && !saysOutage(earlier, []);
}

function hasOtherHeading({ heading, title }: ContentOutline, now: ContentOutline): boolean {
  // "3 vacancies" and "No vacancies" are one heading.
  const sharesMostWords = (text: string, other: string): boolean => {
    const [words, others] = [wordsOf(text), new Set(wordsOf(other))];
    return 2 * totalLength(words.filter((word) => others.has(word))) >= totalLength(words);
  };
  // A heading that is only removed may have belonged to a list's last item, so the titles decide.
  if (!heading || !now.heading) return now.title !== '' && !sharesMostWords(title, now.title);
  return !now.lines.some((line) => line === heading.text) && !sharesMostWords(heading.text, now.heading.text);
}

/** Whether a request for an inner page has ended on the same site's home page. */
export function redirectsHome(requestedUrl: string, url: string): boolean {
  if (requestedUrl === url) return false;
  const [wanted, here] = [URL.parse(requestedUrl), URL.parse(url)];
  const siteOf = ({ host }: URL): string => host.replace(/^www\./, '');
  if (!wanted || !here || siteOf(wanted) !== siteOf(here)) return false;
  return HOME_PATH.test(here.pathname) && !HOME_PATH.test(wanted.pathname);
}
