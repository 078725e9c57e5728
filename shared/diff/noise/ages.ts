import { SEAM } from '../../page/block.ts';
import { splice } from '../../page/splice.ts';
import { remembered } from '../../remembered.ts';
import { squeezed } from '../spelling.ts';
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

const CJK_HINT = '前|전|今|刚|剛';
const RULES = [
  ...LANGUAGES.map((language) => ({
    hint: language.hint,
    ages: phraseFinder(`(?<![${LETTER}\\d])(?<!\\d[.,])(?:${pattern(language)})(?![${LETTER}])`),
  })),
  { hint: TODAY, ages: phraseFinder(`(?<![a-z])(?:${DATING})(?![a-z])`) },
  { hint: CJK_HINT, ages: phraseFinder(UNSPACED) },
];
const anyHint = phraseFinder(`(?:${LANGUAGES.map(({ hint }) => hint).join('|')}|${TODAY})(?![a-z])|${CJK_HINT}`);
const rulesByHint = new Map<string, typeof RULES>();

function rulesFor(word: string): typeof RULES {
  return RULES.filter(({ hint }) => new RegExp(`(?<![a-z])(?:${hint.replaceAll(' ', '')})`).test(word));
}

/** Where the text says how long ago something was. `parts` tell where its elements meet, which ends a sentence. */
export function findAges(text: string, parts: readonly Found[] = []): readonly Found[] {
  const hints = anyHint(text);
  if (hints.length === 0) return hints;
  // The end of "Chicago" is no hint.
  const words = hints.filter(({ start }) => start === 0 || !/^[a-z]{2}/i.test(text.slice(start - 1, start + 1)));
  const rules = new Set(
    words.flatMap(({ start, end }) =>
      remembered(rulesByHint, squeezed(text.slice(start, end)).toLowerCase(), rulesFor),
    ),
  );
  if (rules.size === 0) return [];
  const blanks = parts.flatMap(({ start }) => [start - 1, start].filter((at) => /\s/.test(text.charAt(at))));
  const seamed = splice(
    text,
    blanks.map((at) => ({ start: at, end: at + 1, text: SEAM })),
  );
  return [...rules].flatMap(({ ages }) => ages(seamed)).filter(({ start, end }) => !isHistory(seamed, start, end));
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
