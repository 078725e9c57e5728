import type { RegexPattern } from './matcher.ts';
import { PerlReader } from './perl-reader.ts';
import { LINE_END, literal, unionOf, WORD } from './perl-sets.ts';

const LONGEST_REGEX = 20_000;
const DEEPEST = 200;

export interface PerlPattern extends RegexPattern {
  /** The expression's groups in order. `index` is the group's number in a RegexMatch. */
  readonly groups: readonly { readonly index: number; readonly name?: string }[];
}

/** A placeholder for `\G`, until `source` and `resumed` are written. */
const RESUME = '\0';
const ASSERTIONS: Readonly<Record<string, string>> = {
  A: '^',
  z: '$',
  Z: String.raw`(?=\n?$)`,
  b: `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`,
  B: `(?:(?<=[${WORD}])(?=[${WORD}])|(?<![${WORD}])(?![${WORD}]))`,
  R: String.raw`(?:\r\n|(?!\r\n)[${LINE_END}])`,
  N: String.raw`[^\n]`,
  E: '',
};

const AFTER_LETTER = /(?<!\\[a-z]?|\\x\w)[a-z]$/i;
const BEFORE_LETTER = /(?=[a-z](?![*?{(#\s]))/iy;

const REFUSED: readonly (readonly [RegExp, string])[] = [
  [/\(\?\|/y, 'branch reset'],
  [/\(\?\(/y, 'conditional group'],
  [/\(\?(?:R|[+-]?\d+|&\w+|P>\w+)\)/y, 'recursion'],
  [/\(\?\??\{/y, 'embedded code'],
  [/\(\?\[/y, 'extended class'],
  [/\(\*[\w:]*\)?/y, 'backtracking verb'],
  [/\\K/y, 'match reset'],
  [/\\X/y, 'grapheme escape'],
  [/\\[bB]\{[a-z]+\}/y, 'Unicode boundary'],
  [/\\N\{(?!U\+|[\d,])[^}]*\}/y, 'named character'],
  [/\[:\^?[a-z]{4,6}:]/y, 'POSIX class without its outer brackets'],
];

/** Reads an expression as Perl does under `/isg`. What cannot be said in JavaScript is refused by name. */
export function translatePerl(regex: string): PerlPattern {
  return new Translation(regex).finish();
}

/** Groups are written with temporary names and numbered at the end, since atomic groups add some of their own. */
class Translation extends PerlReader {
  private readonly names: (string | undefined)[] = [];
  /** The groups that have certainly matched by this point. JavaScript and Perl disagree about the others. */
  private certain = new Set<number>();
  private readonly cases = new Set<boolean>();
  private flags = new Set('is');
  private depth = 0;
  private behind = false;

  finish(): PerlPattern {
    if (this.text.length > LONGEST_REGEX) this.fail('it is too long.', LONGEST_REGEX);
    const named = this.alternatives();
    if (this.at < this.text.length) this.fail('this ) closes nothing. Write \\) for a bracket.', this.at);
    const order: string[] = [];
    const source = named.replace(/\(\?<(\w+)>|\\k<(\w+)>/g, (_all, group?: string, reference = '') => {
      if (!group) return `(?:\\${order.indexOf(reference) + 1})`;
      order.push(group);
      return '(';
    });
    return {
      source: source.replaceAll(RESUME, '(?!)'),
      resumed: source.includes(RESUME) ? source.replaceAll(RESUME, '') : undefined,
      flags: this.cases.has(false) ? 'su' : 'isu',
      groups: this.names.map((name, number) => ({ name, index: order.indexOf(`g${number + 1}`) + 1 })),
    };
  }

  private alternatives(): string {
    const before = this.certain;
    const branches: string[] = [];
    do {
      this.certain = new Set(before);
      let branch = '';
      while (this.skipComments() < this.text.length && !'|)'.includes(this.text.charAt(this.at))) {
        branch += this.repeated();
      }
      branches.push(branch);
    } while (this.take(/\|/y));
    if (branches.length > 1) this.certain = before;
    return branches.join('|');
  }

  private skipComments(): number {
    this.take(this.flags.has('x') ? /(?:\(\?#[^)]*\)|[ \t-\r]|#[^\n]*)*/y : /(?:\(\?#[^)]*\))*/y);
    return this.at;
  }

  private repeated(): string {
    const start = this.at;
    const groupsBefore = this.names.length;
    const quoted = this.take(/\\Q/y) && this.quoted().map((code) => this.cased(literal(code), start));
    const atom = quoted ? (quoted.pop() ?? '') : this.atom();
    const lead = quoted?.join('') ?? '';
    this.skipComments();
    const repeat = this.take(/(?:([*+?])|\{ *(?=,? *\d)(\d*) *(,?) *(\d*) *\})([?+]?)/y);
    if (!repeat) return lead + atom;
    if (!atom) this.fail(`this ${repeat[0]} has nothing to repeat.`, this.at - repeat[0].length);
    const [, sign, from, comma, to, mode] = repeat;
    const least = sign ? Number(sign === '+') : Number(from);
    const most = sign === '?' ? 1 : sign || (comma && !to) ? Infinity : Number(to || from);
    if (least > most) this.fail(`the repeat ${repeat[0]} runs backwards.`, this.at - repeat[0].length);
    if (atom.includes(RESUME) && most > 1) this.fail('\\G inside a repeat is not supported.', start);
    for (let group = groupsBefore + 1; group <= this.names.length; group++) {
      if (most > 1 && !this.certain.has(group)) {
        this.fail('an optional capturing group inside a repeat is not supported. Capture the whole repeat.', start);
      }
      if (least === 0) this.certain.delete(group);
    }
    const loop = `(?:${atom}){${least},${most > 2 ** 30 ? '' : most}}`;
    return lead + (mode === '+' ? this.atomic(loop, start) : loop + mode);
  }

  private atomic(source: string, start: number): string {
    if (this.behind) this.fail('an atomic group or possessive repeat in a lookbehind is not supported.', start);
    return `(?:(?=(?<a${start}_${this.at}>${source}))\\k<a${start}_${this.at}>)`;
  }

  private atom(): string {
    const start = this.at;
    const plain = this.take(/[\w<>="'/ -]/y)?.[0];
    if (plain) return this.cased(literal(plain.charCodeAt(0)), start);
    for (const [syntax, name] of REFUSED) {
      const found = this.take(syntax);
      if (found) this.fail(`${found[0]} (${name}) is not supported.`, start);
    }
    const sign = this.take(/[*+?]/y)?.[0];
    if (sign) this.fail(`this ${sign} has nothing to repeat. Write \\${sign} for the character.`, start);
    if (this.take(/\./y)) return this.flags.has('s') ? '.' : String.raw`[^\n]`;
    if (this.take(/\^/y)) return this.flags.has('m') ? String.raw`(?:^|(?<=\n)(?!$))` : '^';
    if (this.take(/\$/y)) return this.flags.has('m') ? String.raw`(?=\n|$)` : String.raw`(?=\n?$)`;
    if (this.take(/\[/y)) return this.cased(this.characterClass(), start);
    if (this.take(/\\G/y)) {
      if (/(?:^|\|)(?:\(\?[\w^-]*[:)]|\()*$/.test(this.text.slice(0, start))) return RESUME;
      this.fail('\\G is supported only at the start of the regex or of an alternative.', start);
    }
    const assertion = this.take(/\\([AzZbBRE]|N(?!\{U))/y)?.[1];
    // Beside a literal letter, only the other side needs a test. That matters, since `\p{L}` is slow to compile.
    if (assertion === 'b' && AFTER_LETTER.test(this.text.slice(Math.max(0, start - 4), start))) return `(?![${WORD}])`;
    if (assertion === 'b' && this.take(BEFORE_LETTER)) return `(?<![${WORD}])`;
    if (assertion) return ASSERTIONS[assertion] ?? '';
    const reference = this.take(
      /\\(?:([1-9])(?!\d)|g(-?\d+)|g\{(-?\w+)\}|k[<{'](\w+)[>}']|([1-9]\d)(?!\d))|\(\?P=(\w+)\)/y,
    );
    // Two digits are a character's octal code unless there are that many groups.
    if (reference && !(Number(reference[5]) > this.names.length)) return this.reference(reference, start);
    this.at = start;
    if (this.take(/\(/y)) return this.group(start);
    const character = this.character();
    if (typeof character !== 'number') return unionOf([character]);
    return this.cased(literal(character), start, String.fromCodePoint(character));
  }

  /** JavaScript has one setting of letter case for the whole expression. */
  private cased(source: string, start: number, meaning = this.text.slice(start, this.at)): string {
    if (/[a-z\P{ASCII}]/iu.test(meaning)) this.cases.add(this.flags.has('i'));
    if (this.cases.size > 1) this.fail('(?-i) for only a part of the regex is not supported. Put it first.', start);
    return source;
  }

  private reference([written, ...spellings]: RegExpExecArray, start: number): string {
    const key = spellings.find(Boolean) ?? '';
    const number = Number(key);
    const group = number < 0 ? this.names.length + 1 + number : number || this.names.indexOf(key) + 1;
    if (this.certain.has(group) && !this.behind) return `\\k<g${group}>`;
    return this.fail(`${written} refers to a group that may not have matched. Write (x?) rather than (x)?.`, start);
  }

  private group(start: number): string {
    const outer = { flags: this.flags, behind: this.behind, certain: new Set(this.certain) };
    const modifiers = this.take(/\?(\^?)([imsxnup]*)(?:-([imsxn]*))?([:)])/y);
    if (modifiers) {
      const [, reset, on, off = '', end] = modifiers;
      this.flags = new Set([...(reset ? [] : this.flags), ...(on ?? '')].filter((flag) => !off.includes(flag)));
      if (end === ')') return '';
    }
    const kind = modifiers ? '?:' : this.take(/\?(?:<?[=!]|>)/y)?.[0];
    const name = kind ? undefined : this.take(/\?(?:P?<([a-zA-Z_]\w*)>|'([a-zA-Z_]\w*)')/y);
    const unknown = !kind && !name && this.take(/\?.?/sy);
    if (unknown) this.fail(`(${unknown[0]} does not start a supported group. A named one is (?<title>…).`, start);
    const number = name || (!kind && !this.flags.has('n')) ? this.names.push(name?.[1] ?? name?.[2]) : 0;
    if (++this.depth > DEEPEST) this.fail('its groups nest too deeply.', start);
    this.behind ||= kind?.startsWith('?<') ?? false;
    const inside = this.alternatives();
    if (!this.take(/\)/y)) this.fail('this ( is never closed. Write \\( for a bracket.', start);
    this.depth--;
    this.flags = outer.flags;
    this.behind = outer.behind;
    if (kind?.endsWith('!')) this.certain = outer.certain;
    if (number) this.certain.add(number);
    if (kind === '?>') return this.atomic(inside, start);
    return `(${number ? `?<g${number}>` : (kind ?? '?:')}${inside})`;
  }
}
