import { SEAM } from '../page/block.ts';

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
/** Ligatures, and full- and half-width forms. Folding all that Unicode calls compatible would make 10³ into 103. */
const COMPATIBLE = /[…µﬀ-ﬄ\uff01-\uff9f]/g;
/** Not Latin letters, punctuation, or the signs that stand for links and images. */
const MAY_COMPOSE = /[^ -\u02ff\s\u2010-\u206f⟦⟧\ufffc\p{Cc}]/u;
export const UNSPACED_SCRIPT = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]/;

/** One spelling for characters that read the same. */
export function oneSpelling(text: string): string {
  if (!/[\u00adµ\u02bc-\u27e5\u27e8-\ufffb]/.test(text)) return text;
  const spelled = text
    .replace(OTHER_SPELLINGS, (character) => SAME_AS[character] ?? '')
    .replace(COMPATIBLE, (characters) => characters.normalize('NFKC'));
  // Normalising a heap of accents takes quadratic time, and no language has one.
  return !MAY_COMPOSE.test(spelled) || /\p{M}{32}/u.test(spelled) ? spelled : spelled.normalize();
}

export function hasUnspacedScript(text: string): boolean {
  return UNSPACED_SCRIPT.test(text);
}

/** The text with no gaps at all. */
export function squeezed(text: string): string {
  return text.replace(/\s+/g, '').replaceAll(SEAM, '');
}

/** Whether two texts differ only in gaps that make no other word: at markup, by punctuation, in Chinese. */
export function readsAlike(a: string, b: string): boolean {
  const letters = squeezed(a);
  if (letters !== squeezed(b)) return false;
  const [gapsA, gapsB] = [gapsOf(a), gapsOf(b)];
  const partsWords = (at: number): boolean => {
    const around = letters.slice(Math.max(0, at - 2), at + 1);
    return at > 0 && at < letters.length && !hasUnspacedScript(around) && /[\p{L}\p{N}]{2}$|\d[.,]\d$/u.test(around);
  };
  const keeps = (own: typeof gapsA, other: typeof gapsA): boolean =>
    [...own].every(([at, isSpace]) => !isSpace || other.has(at) || !partsWords(at));
  return keeps(gapsA, gapsB) && keeps(gapsB, gapsA);
}

/** By offset in the squeezed text: whether the gap there is a real space. */
function gapsOf(text: string): Map<number, boolean> {
  const gaps = new Map<number, boolean>();
  let skipped = 0;
  for (const { 0: gap, index } of text.matchAll(new RegExp(`[\\s${SEAM}]+`, 'g'))) {
    gaps.set(index - skipped, !gap.includes(SEAM));
    skipped += gap.length;
  }
  return gaps;
}

const FIGURES = '0123456789+-';

/** `³` for the text of `<sup>3</sup>`. Undefined for letters, which mean the same on the line. */
export function shiftedFigures(text: string, tag: string): string | undefined {
  const shifted = tag === 'sup' ? '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻' : '₀₁₂₃₄₅₆₇₈₉₊₋';
  const figures = squeezed(oneSpelling(text));
  return /^[\d+-]+$/.test(figures) ? figures.replace(/./g, (each) => shifted.charAt(FIGURES.indexOf(each))) : undefined;
}
