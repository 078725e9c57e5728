// How much an edit of words matters to a reader, measured in new words.

/** From this many words on, an edit is a statement of its own. More add nothing, so the first such edit leads. */
export const SENTENCE_WORDS = 12;
export const REMOVED_WORD = 0.6;
const SPELLING = 0.2;
const NUMBER = 6;
/** A price, a percentage or a negation changes what a sentence says, and outweighs a new sentence. */
export const REVERSAL = SENTENCE_WORDS + 2;

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|\p{sc=Thai}{1,4}|[\p{L}\p{N}\p{M}]+(?:['’.,:]\p{N}+|['’]\p{L}+)*/gu;
const AMOUNT = /\p{Sc}\s?\d|\d\s?[\p{Sc}%円元원]/u;
/** No evidence on a page shows that a word negates, so this is a list. In other languages it counts as any word. */
const NEGATION = new RegExp(
  `^(?:${[
    "no|not|never|none|nor|cannot|without|\\p{L}+n['’]t",
    'nicht|kein\\p{L}{0,2}|nie|niemals|ohne|niet|geen|nooit|zonder|inte|ikke|ej|ei|aldrig',
    'ne|pas|jamais|aucune?|sans|non|mai|senza|nunca|sin|não|sem|nu|fără',
    'nem|bez|není|değil|yok|tidak|bukan|không|не|нет|ні|без|δεν|μην|לא|אין|لا|لن|ليس|नहीं|않\\p{L}*|없\\p{L}*',
  ].join('|')})$|[不没沒無无未]|ない|せん|ไม่`,
  'u',
);
const YEAR = '(?<!\\d)(?:19|20)\\d\\d(?!\\d)';
const DATE = new RegExp(
  `\\d{1,4}([./-])\\d{1,2}\\1\\d{2,4}|(?<!\\d)\\d{1,2}\\D{1,20}${YEAR}|${YEAR}\\s?[年년]|\\p{L}{3}\\.? ${YEAR}|©`,
  'u',
);
const DATE_LINE_WORDS = 14;
const COUNTER_LINE_LENGTH = 50;
const COUNT = /^\s*\d+(?:[.,\s]\d{3})*\s*$/;
const CLOCK = /^\s*\d\d?(?::\d\d){1,2}\s*$/;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

/** `sentence` is the newer text around the edit, where a currency sign may stand. */
export function editWeight(removed: string, added: string, sentence: string): number {
  const [older, newer] = [wordsOf(removed), wordsOf(added)];
  const [gone, come] = [without(older, newer), without(newer, older)];
  const words = [...gone, ...come];
  const hasNumber = words.some((word) => /\p{N}/u.test(word));
  const negates = (side: readonly string[]): boolean => side.some((word) => NEGATION.test(word));
  const size = Math.max(Math.min(come.length, SENTENCE_WORDS), Math.min(gone.length, SENTENCE_WORDS) * REMOVED_WORD);
  // In a long edit, a "not" or a number is just one of the words.
  if (Math.max(gone.length, come.length) > SENTENCE_WORDS / 2) return size;
  if (hasNumber) return AMOUNT.test(sentence) ? REVERSAL : Math.min(size + NUMBER, SENTENCE_WORDS - 2);
  // A sign or an emoji on its own, such as a tick, says as much as a word.
  if (words.length === 0) return /\p{S}/u.test(removed + added) ? 1 : SPELLING;
  if (gone.join('') === come.join('')) return SPELLING;
  if (negates(gone) !== negates(come) && words.length <= 3) return REVERSAL;
  return isRespelled(gone.join(''), come.join('')) ? SPELLING : size + 1;
}

/** A short line in which little but a date changed, such as "Last updated: 3 March 2026". */
export function isDateLine(text: string, changedText: string): boolean {
  if (text.length > DATE_LINE_WORDS * 10 || !DATE.test(text) || AMOUNT.test(text)) return false;
  const names = wordsOf(changedText).filter((word) => !/\p{N}/u.test(word));
  return (
    wordsOf(text).length <= DATE_LINE_WORDS && names.length <= 4 && (/\p{N}/u.test(changedText) || names.length <= 2)
  );
}

/** A short line whose clock moved on, or whose count rose a little, as those of views and comments do between checks. */
export function isClockOrCounterChange(text: string, removed: string, added: string): boolean {
  if (text.length > COUNTER_LINE_LENGTH || AMOUNT.test(text)) return false;
  if (CLOCK.test(removed) && CLOCK.test(added)) return true;
  const [older = 0, newer = 0] = [removed, added].map((side) =>
    COUNT.test(side) ? Number(side.replace(/\D/g, '')) : 0,
  );
  return newer > older && newer <= older * 1.1;
}

function without(words: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return words.filter((word) => !known.has(word));
}

/** Two neighbouring letters differ at most. A new start, as in "unavailable" or "indisponible", is another word. */
function isRespelled(a: string, b: string): boolean {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return shortest > 4 && head > 0 && Math.max(a.length, b.length) - head - tail <= 2;
}
