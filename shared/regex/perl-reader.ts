import { Trouble } from '../trouble.ts';
import { type CharacterSet, ESCAPED_SETS, literal, POSIX_SETS, propertySet, unionOf } from './perl-sets.ts';

const CONTROLS: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, f: 12, r: 13, e: 27 };

/** Walks through a Perl expression, and reads the parts that stand for one character. */
export class PerlReader {
  readonly text: string;
  at = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** Moves past `token`, which must be sticky, if it comes next. */
  take(token: RegExp): RegExpExecArray | undefined {
    token.lastIndex = this.at;
    const found = token.exec(this.text) ?? undefined;
    this.at += found?.[0].length ?? 0;
    return found;
  }

  fail(problem: string, at: number): never {
    throw new Trouble('bad-regex', `The regex has a problem at character ${at + 1}: ${problem}`);
  }

  /** A code point or a set, written plainly or as an escape. */
  character(): number | CharacterSet {
    const start = this.at;
    if (!this.take(/\\/y)) return this.take(/./suy)?.[0].codePointAt(0) ?? this.fail('it ends too soon.', start);
    const number = this.take(/x\{ *(\w+) *\}|N\{U\+(\w+)\}|x([\da-fA-F]{1,2})|o\{([0-7]+)\}|([0-7]{1,3})/y);
    if (number) {
      const octal = number[4] ?? number[5];
      const code = Number(octal ? `0o${octal}` : `0x${number[1] ?? number[2] ?? number[3]}`);
      return code <= 0x10ffff ? code : this.fail(`\\${number[0]} is not a character.`, start);
    }
    const control = this.take(/c([ -~])/y)?.[1];
    if (control) return control.toUpperCase().charCodeAt(0) ^ 64;
    const property = this.take(/([pP])(?:\{(\^?)([\w=]+)\}|([A-Z]))/y);
    if (property) {
      const members = propertySet(property[3] ?? property[4] ?? '');
      if (members) return { members, negated: (property[1] === 'P') !== (property[2] === '^') };
      this.fail(`the property \\${property[0]} is not supported.`, start);
    }
    const letter = this.take(/./suy)?.[0] ?? this.fail('it ends in a lone backslash. Write \\\\ for one.', start);
    if (!/[a-zA-Z]/.test(letter)) return letter.codePointAt(0) ?? 0;
    const members = ESCAPED_SETS.get(letter.toLowerCase());
    if (members) return { members, negated: letter < 'a' };
    const hint = letter === 'u' ? 'Write a character as \\x{e9}.' : `For the letter ${letter}, drop the backslash.`;
    return CONTROLS[letter] ?? this.fail(`\\${letter} is not supported. ${hint}`, start);
  }

  /** The characters after `\Q`. */
  quoted(): number[] {
    return Array.from(this.take(/(.*?)(?:\\E|$)/sy)?.[1] ?? '', (character) => character.codePointAt(0) ?? 0);
  }

  /** The rest of a class, after its `[`. */
  characterClass(): string {
    const start = this.at - 1;
    const negated = Boolean(this.take(/\^/y));
    const sets: CharacterSet[] = [];
    const add = (members: string): unknown => sets.push({ members, negated: false });
    // A bracket that comes first is a member.
    while (sets.length === 0 || !this.take(/]/y)) {
      const here = this.at;
      if (here >= this.text.length) this.fail('this [ is never closed. Write \\[ for a bracket.', start);
      const posix = this.take(/\[([:=.])(\^?)(\w+)\1]/y);
      if (posix) {
        const members = posix[1] === ':' ? POSIX_SETS.get(posix[3] ?? '') : undefined;
        sets.push({ members: members ?? this.fail(`${posix[0]} is not a POSIX class.`, here), negated: !!posix[2] });
      } else if (this.take(/\\Q/y)) {
        add(this.quoted().map(literal).join(''));
      } else {
        const first = this.character();
        if (typeof first !== 'number') sets.push(first);
        else if (!this.take(/-(?!]|$|\\[dwshvp]|\[:\^?\w+:])/iy)) add(literal(first));
        else {
          const last = Number(this.character());
          if (!(first <= last)) this.fail(`the range ${this.text.slice(here, this.at)} runs backwards.`, here);
          add(`${literal(first)}-${literal(last)}`);
        }
      }
    }
    return unionOf(sets, negated);
  }
}
