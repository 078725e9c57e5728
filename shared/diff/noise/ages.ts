import { NODE_BOUNDARY } from '../../blocks/block.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { splice, type TextRange } from '../../html/splice.ts';
import { type AgeLanguage, LANGUAGES, POSTED, TODAY, TODAY_AS_DATE, UNSPACED } from './age-languages.ts';
import { phraseFinder } from './phrase.ts';
import { withoutSpaces } from './spelling.ts';

const AMOUNT = '[\\d٠-٩۰-۹]{1,3}\\+?';
const LETTER = 'a-zà-ɏа-яі';

function pattern({ phrases, units, amounts, moments, followedBy }: AgeLanguage): string {
  const part = `(?:${AMOUNT}${amounts === undefined ? '' : `|${amounts}`}) (?:${units})\\.?`;
  // "1 hour 5 minutes ago" is one age, but in "cable 5m 2 hours ago" the "5m" is content.
  const larger = `(?:\\d{1,3}\\s?(?:[ywdh]|(?:year|month|week|day|hour|hr)s?|m(?:in(?:ute)?s?)?(?=\\s\\d\\d?\\s?s))\\s|${part}(?:,|,?\\s(?:and|und|et|y|e))\\s)`;
  const ending =
    followedBy === undefined
      ? ''
      : `(?!\\s[${LETTER}\\u05d0-\\u097f\\u1e00-\\u1eff])|(?=\\s(?:${followedBy})(?![${LETTER}]))`;
  const ages = phrases.map((phrase) => {
    // After a word such as "vor", all amounts belong to it.
    const amounts = phrase.startsWith('#') || phrase.endsWith(' ago') ? larger : `(?:${larger}|${part}\\s)`;
    const age = `${phrase.replace('#', `${amounts}{0,2}${part}`)}(?!\\.?[${LETTER}])`;
    return ending ? `${age}(?:${ending})|(?<=${POSTED})${age}` : age;
  });
  return [...ages, moments ?? []].flat().join('|');
}

const CJK_HINT = '前|전|今|刚|剛';
const RULES = [
  ...LANGUAGES.map((language) => ({
    hint: language.hint,
    ages: phraseFinder(`(?<![${LETTER}\\d])(?<!\\d[.,])(?:${pattern(language)})(?![${LETTER}])`),
  })),
  { hint: TODAY, ages: phraseFinder(`(?<![a-z])(?:${TODAY_AS_DATE})(?![a-z])`) },
  { hint: CJK_HINT, ages: phraseFinder(UNSPACED) },
];
const anyHint = phraseFinder(`(?:${LANGUAGES.map(({ hint }) => hint).join('|')}|${TODAY})(?![a-z])|${CJK_HINT}`);
const rulesByHint = new Map<string, typeof RULES>();

function rulesFor(word: string): typeof RULES {
  return RULES.filter(({ hint }) => new RegExp(`(?<![a-z])(?:${hint.replaceAll(' ', '')})`).test(word));
}

/** Finds ages, such as "2 hours ago". `spans` give the boundaries between nodes, which also end a sentence. */
export function findAges(text: string, spans: readonly TextRange[] = []): readonly TextRange[] {
  const hints = anyHint(text);
  if (hints.length === 0) return hints;
  // A hint must start a word: the "ago" in "Chicago" is none.
  const words = hints.filter(({ start }) => start === 0 || !/^[a-z]{2}/i.test(text.slice(start - 1, start + 1)));
  const rules = new Set(
    words.flatMap(({ start, end }) =>
      getOrCreate(rulesByHint, withoutSpaces(text.slice(start, end)).toLowerCase(), rulesFor),
    ),
  );
  if (rules.size === 0) return [];
  const blanks = spans.flatMap(({ start }) => [start - 1, start].filter((at) => /\s/.test(text.charAt(at))));
  const withBoundaries = splice(
    text,
    blanks.map((at) => ({ start: at, end: at + 1, text: NODE_BOUNDARY })),
  );
  return [...rules]
    .flatMap(({ ages }) => ages(withBoundaries))
    .filter(({ start, end }) => !isProse(withBoundaries, start, end));
}

/** "10 years ago" inside a sentence is usually prose. If it is generated after all, it costs one false alarm a year. */
function isProse(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 80), start);
  const isInSentence = /(?:\p{L}+,? ){3}$/u.test(before) && text.slice(end, end + 300).includes('.');
  return isInSentence && /years ago$/.test(text.slice(start, end));
}

const UNITS = LANGUAGES.map(({ units }) => units).join('|');
const relative = phraseFinder(
  `^ (?:(?:in|dans|en|em|tra|over) )?(?:(?:${AMOUNT}|an?) (?:${UNITS})\\.? )+$|^ (?:(?:this|last|next) [a-z]+|now|today|tonight|tomorrow|heute|aujourd['’]hui|hier|hoy|hoje|oggi|vandaag|(?:mon|tues|wednes|thurs|fri|satur|sun)day) $`,
);

/** Whether the whole text is a relative time, such as `2h`, `in 3 days` or `this morning`. */
export function isRelativeTime(text: string): boolean {
  return text.length < 60 && relative(text).length > 0;
}
