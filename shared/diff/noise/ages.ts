import { SEAM } from '../../page/block.ts';
import { splice } from '../../page/splice.ts';
import { DATING, LANGUAGES, type Language, POSTED, TODAY, UNSPACED } from './age-languages.ts';
import { type Found, phraseFinder } from './phrase.ts';

const AMOUNT = '[\\d٠-٩۰-۹]{1,3}\\+?';
const LETTER = 'a-zà-ɏа-яі';

function pattern({ say, units, amounts, moments, goesOn }: Language): string {
  const part = `(?:${AMOUNT}${amounts === undefined ? '' : `|${amounts}`}) (?:${units})\\.?`;
  // "1 hour 5 minutes ago" is one age, but in "cable 5m 2 hours ago" the first amount is news.
  const larger = `(?:\\d{1,3}\\s?(?:[ywdh]|(?:year|month|week|day|hour|hr)s?|m(?:in(?:ute)?s?)?(?=\\s\\d\\d?\\s?s))\\s|${part}(?:,|,?\\s(?:and|und|et|y|e))\\s)`;
  const ending =
    goesOn === undefined ? '' : `(?!\\s[${LETTER}\\u05d0-\\u097f\\u1e00-\\u1eff])|(?=\\s(?:${goesOn})(?![${LETTER}]))`;
  const ages = say.map((phrase) => {
    // After a word such as "vor", all amounts belong to it.
    const amounts = phrase.startsWith('#') || phrase.endsWith(' ago') ? larger : `(?:${larger}|${part}\\s)`;
    const age = `${phrase.replace('#', `${amounts}{0,2}${part}`)}(?!\\.?[${LETTER}])`;
    return ending ? `${age}(?:${ending})|(?<=${POSTED})${age}` : age;
  });
  return [...ages, moments ?? []].flat().join('|');
}

const WORD_HINTS = [...LANGUAGES.map(({ hint }) => hint), TODAY].join('|');
const CJK_HINT = '前|전|今|刚|剛';
const wholeWords = (words: string): string => `(?<![a-z])(?:${words})(?![a-z])`;
const anyHint = phraseFinder(`(?:${WORD_HINTS})(?![a-z])|${CJK_HINT}`);
const RULES = [
  ...LANGUAGES.map((language) => ({
    hint: phraseFinder(wholeWords(language.hint)),
    ages: phraseFinder(`(?<![${LETTER}\\d])(?<!\\d[.,])(?:${pattern(language)})(?![${LETTER}])`),
  })),
  { hint: phraseFinder(wholeWords(TODAY)), ages: phraseFinder(wholeWords(DATING)) },
  { hint: phraseFinder(CJK_HINT), ages: phraseFinder(UNSPACED) },
];

/** Where the text says how long ago something was. `parts` tell where its elements meet, which ends a sentence. */
export function findAges(text: string, parts: readonly Found[] = []): readonly Found[] {
  const hints = anyHint(text);
  if (hints.length === 0) return hints;
  const blanks = parts.flatMap(({ start }) => [start - 1, start].filter((at) => /\s/.test(text.charAt(at))));
  const seamed = splice(
    text,
    blanks.map((at) => ({ start: at, end: at + 1, text: SEAM })),
  );
  const ages = RULES.flatMap(({ hint, ages }) => (hint(text).length > 0 ? ages(seamed) : []));
  return ages.filter(({ start, end }) => !isHistory(seamed, start, end));
}

/** Years in a sentence were written by a person. If a clock moves them after all, that is one alarm a year. */
function isHistory(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 80), start);
  const isInSentence = /(?:\p{L}+,? ){3}$/u.test(before) && text.slice(end, end + 300).includes('.');
  return isInSentence && /years ago$/.test(text.slice(start, end));
}

const UNITS = LANGUAGES.map(({ units }) => units).join('|');
const relative = phraseFinder(
  `^ (?:(?:in|dans|en|em|tra|over) )?(?:(?:${AMOUNT}|an?) (?:${UNITS})\\.? )+$|^ (?:(?:this|last|next) [a-z]+|now|today|tonight|tomorrow|heute|aujourd['’]hui|hier|hoy|hoje|oggi|vandaag|(?:mon|tues|wednes|thurs|fri|satur|sun)day) $`,
);

/** Whether the whole text is a time told from now, such as `2h`, `in 3 days` or `this morning`. */
export function isRelativeTime(text: string): boolean {
  return text.length < 60 && relative(text).length > 0;
}
