/** The inside of a JavaScript character class. */
export interface CharacterSet {
  readonly members: string;
  readonly negated: boolean;
}

/** Perl's `\w` covers the letters of every script, where JavaScript's stops at z. */
export const WORD = String.raw`\w\p{L}\p{M}\p{Nd}`;
const BLANK = String.raw`\t\p{Zs}`;
export const LINE_END = String.raw`\n-\r\x85\u2028\u2029`;

/** By their lower-case escape. The capital is the opposite. */
export const ESCAPED_SETS: ReadonlyMap<string, string> = new Map(
  Object.entries({ d: String.raw`\p{Nd}`, w: WORD, s: String.raw`\s\x85`, h: BLANK, v: LINE_END }),
);

/** `[[:name:]]` */
export const POSIX_SETS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    alpha: String.raw`\p{Alphabetic}`,
    alnum: String.raw`\p{Alphabetic}\p{Nd}`,
    ascii: String.raw`\x00-\x7f`,
    blank: BLANK,
    cntrl: String.raw`\p{Cc}`,
    digit: String.raw`\p{Nd}`,
    graph: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}`,
    lower: String.raw`\p{Lowercase}`,
    print: String.raw`\p{L}\p{M}\p{N}\p{P}\p{S}\p{Cf}\p{Z}`,
    punct: String.raw`\p{P}$+<=>\x5e\x60|~`,
    space: String.raw`\s\x85`,
    upper: String.raw`\p{Uppercase}`,
    word: WORD,
    xdigit: '0-9A-Fa-f',
  }),
);

/** The members of `\p{name}`, if JavaScript knows the property. */
export function propertySet(name: string): string | undefined {
  const bare = name.replace(/^Is/, '');
  const known = [bare, `Script_Extensions=${bare}`].find((property) => {
    try {
      return new RegExp(`\\p{${property}}`, 'u');
    } catch {
      return false;
    }
  });
  return POSIX_SETS.get(bare.toLowerCase()) ?? (known && `\\p{${known}}`);
}

/** One character, safe both inside and outside a class. */
export function literal(code: number): string {
  const character = String.fromCodePoint(code);
  return /[\w <>="':,]/.test(character) ? character : `\\u{${code.toString(16)}}`;
}

/** A class of classes. Those with a negated part need an alternation, because classes do not nest. */
export function unionOf(sets: readonly CharacterSet[], negated = false): string {
  const plain = sets.flatMap((set) => (set.negated ? [] : set.members)).join('');
  const opposites = sets.flatMap((set) => (set.negated ? `[^${set.members}]` : []));
  if (opposites.length === 0) return `[${negated ? '^' : ''}${plain}]`;
  if (sets.length === 1 && !negated) return opposites.join('');
  // The lookahead keeps overlapping parts from multiplying the ways to backtrack.
  return `(?:(?${negated ? '!' : '='}[${plain}]|${opposites.join('|')})[^])`;
}
