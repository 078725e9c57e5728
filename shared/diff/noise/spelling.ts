import { NODE_BOUNDARY } from '../../blocks/block.ts';

const SAME_AS: Readonly<Record<string, string>> = {
  '‘': "'",
  '’': "'",
  ʼ: "'",
  '“': '"',
  '”': '"',
  '„': '"',
  '‐': '-',
  '‑': '-',
  '−': '-',
};
// biome-ignore lint/suspicious/noMisleadingCharacterClass: each of these is dropped alone
const OTHER_SPELLINGS = /[‘’ʼ“”„‐‑−\u0640\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe0e\ufe0f\ufeff]/g;
/** Ligatures, and full- and half-width forms. Full NFKC normalisation would also turn 10³ into 103. */
const COMPATIBLE = /[…µﬀ-ﬄ\uff01-\uff9f]/g;
/** Characters that may need NFC normalisation: all but Latin letters, punctuation and our own placeholders. */
const MAY_COMPOSE = /[^ -\u02ff\s\u2010-\u206f⟦⟧\ufffc\p{Cc}]/u;
export const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]/;

/** Gives one spelling to characters that look the same, and drops invisible ones. */
export function normalizeSpelling(text: string): string {
  if (!/[\u00adµ\u02bc-\u27e5\u27e8-\ufffb]/.test(text)) return text;
  const spelled = text
    .replace(OTHER_SPELLINGS, (character) => SAME_AS[character] ?? '')
    .replace(COMPATIBLE, (characters) => characters.normalize('NFKC'));
  // Normalising a long run of combining marks takes quadratic time, and real text has no such runs.
  return !MAY_COMPOSE.test(spelled) || /\p{M}{32}/u.test(spelled) ? spelled : spelled.normalize();
}

export function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, '').replaceAll(NODE_BOUNDARY, '');
}

/** Whether two texts differ only in spaces that split no word: at markup, beside punctuation, or in Chinese. */
export function differsOnlyInSpacing(a: string, b: string): boolean {
  // Most texts differ near their start, which spares a long one the work below.
  const [startA, startB] = [withoutSpaces(a.slice(0, 100)), withoutSpaces(b.slice(0, 100))];
  if (!startA.startsWith(startB) && !startB.startsWith(startA)) return false;
  const letters = withoutSpaces(a);
  if (letters !== withoutSpaces(b)) return false;
  const [gapsA, gapsB] = [gapsOf(a), gapsOf(b)];
  const splitsWord = (at: number): boolean => {
    const around = letters.slice(Math.max(0, at - 2), at + 1);
    return at > 0 && at < letters.length && !UNSPACED_SCRIPT.test(around) && /[\p{L}\p{N}]{2}$|\d[.,]\d$/u.test(around);
  };
  const keeps = (own: typeof gapsA, other: typeof gapsA): boolean =>
    [...own].every(([at, isSpace]) => !isSpace || other.has(at) || !splitsWord(at));
  return keeps(gapsA, gapsB) && keeps(gapsB, gapsA);
}

/** Maps the offset of each gap in the text without spaces to true for a real space, or false for a node boundary. */
function gapsOf(text: string): Map<number, boolean> {
  const gaps = new Map<number, boolean>();
  let skipped = 0;
  for (const { 0: gap, index } of text.matchAll(new RegExp(`[\\s${NODE_BOUNDARY}]+`, 'g'))) {
    gaps.set(index - skipped, !gap.includes(NODE_BOUNDARY));
    skipped += gap.length;
  }
  return gaps;
}

const DIGITS = '0123456789+-';

/** Gives `³` for the text of `<sup>3</sup>`. Undefined for letters, whose meaning does not depend on being raised. */
export function subSupDigits(text: string, tag: string): string | undefined {
  const shifted = tag === 'sup' ? '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻' : '₀₁₂₃₄₅₆₇₈₉₊₋';
  const digits = withoutSpaces(normalizeSpelling(text));
  return /^[\d+-]+$/.test(digits) ? digits.replace(/./g, (each) => shifted.charAt(DIGITS.indexOf(each))) : undefined;
}
