import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hostMatcher } from '../../../native-host/regex/matcher.ts';
import { findMatches } from '../../../shared/regex/matcher.ts';
import { translatePerl } from '../../../shared/regex/perl.ts';

/** Each match as its groups joined by `|`, or whole when there are none. */
function matches(regex: string, text: string) {
  const pattern = translatePerl(regex);
  const indexes = pattern.groups.length > 0 ? pattern.groups.map(({ index }) => index) : [0];
  return findMatches(pattern, text).map((match) =>
    indexes.map((index) => text.slice(match[2 * index], match[2 * index + 1])).join('|'),
  );
}

const r = String.raw;

test.each([
  [r`<H2>([^\<]+)<\/H2>.*?<A HREF=\"([^\"]+)\"`, '<h2>One</h2>\n<a href="1">', ['One|1']],
  [r`\A(.)`, 'xA', ['x']],
  [r`(.)\z`, 'az\n', ['\n']],
  [r`(\w)\Z`, 'aZb\n', ['b']],
  [r`(\w)$`, 'a\nb\n', ['b']],
  [r`(?m)^(\w)\w*$`, 'ab\ncd\r\nef', ['a', 'e']],
  [r`\Q$1.50 (net)\E(!)`, '$1.50 (net)!', ['!']],
  [r`\Qab\E+`, 'abbb abab', ['abbb', 'ab', 'ab']],
  ['[[:alpha:]]+', 'añb1:]', ['añb']],
  ['[^[:^digit:]5]+', '12534', ['12', '34']],
  [r`[^\W\d]+`, 'café4you', ['café', 'you']],
  [r`\bé\w+`, 'été paré-éclair', ['été', 'éclair']],
  ['[]a]+', 'b]a]', [']a]']],
  [r`[\w-.]+`, 'a-b.c d', ['a-b.c', 'd']],
  ['a{,2}b{x}', 'aaab{x}', ['aab{x}']],
  ['(?i)ab', 'AB', ['AB']],
  ['(?-i)ab', 'AB ab', ['ab']],
  ['a(?-s:.)b.c', 'a\nb\nc a-b\nc', ['a-b\nc']],
  ['(?x) a \\  b [ ] # why\n c', 'a b c', ['a b c']],
  ['a(?#why)b', 'ab', ['ab']],
  [r`a\hb\Rc\e\x41\x{1F600}\101`, 'a\tb\r\nc\x1bA😀A', ['a\tb\r\nc\x1bA😀A']],
  ['(a++)a|(b)', 'aab', ['|b']],
  [r`(?>x+)(y)(z)\2`, 'xxyzz', ['y|z']],
  [r`(?P<q>["'])(?'v'.*?)(?P=q)\g{-2}`, `"a'b""`, [`"|a'b`]],
  [r`\p{Greek}+\PL`, 'abγδ!', ['γδ!']],
  [r`(?:<ul>|\G(?!\A))(?:(?!</ul>).)*?<li>(.)`, '<li>a<ul><li>b<li>c</ul><li>d', ['b', 'c']],
])('%s reads as in Perl', (regex, text, expected) => {
  expect(matches(regex, text)).toEqual(expected);
});

test.each([
  [r`a\Kb`, r`character 2: \K (match reset)`],
  ['(?|a|b)', 'branch reset'],
  ['(a)(?(1)b)', 'conditional'],
  ['(a(?R))', '(?R) (recursion)'],
  ['(?{ 1 })', 'embedded code'],
  ['a(*SKIP)', '(*SKIP)'],
  ['a(?-i)b', '(?-i)'],
  [r`(")?a\1`, r`\1 refers to a group that may not have matched`],
  ['(?:(a)|b)+', 'optional capturing group inside a repeat'],
  [r`\Uab`, r`\U is not supported`],
  ['ab(c', 'character 3: this ( is never closed'],
  ['ab)', 'closes nothing'],
  ['[a', 'never closed'],
  ['*a', 'nothing to repeat'],
  ['[z-a]', 'z-a runs backwards'],
  ['('.repeat(5000), 'nest too deeply'],
])('%.20s is refused by name', (regex, message) => {
  expect(() => translatePerl(regex)).toThrow(message);
});

test('any text is either refused in plain words or becomes a valid RegExp', () => {
  const parts = r`( ) (? (?: (?<n> (?<= (?> [ ] [^ - { } , 1 9 * + ? | ^ $ . a é 😀 \ \Q \E \W \x \p \G \k :`.split(
    ' ',
  );
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...parts), maxLength: 10 }), (regex) => {
      try {
        findMatches(translatePerl(regex), 'a😀é');
      } catch (error) {
        expect(error.code).toBe('bad-regex');
      }
    }),
    { numRuns: 5000 },
  );
});

test('quoted text matches itself', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', minLength: 1 }), (text) => {
      fc.pre(!text.includes('\\'));
      expect(matches(r`\A\Q${text}\E\z`, text)).toEqual([text]);
    }),
  );
});

test('a runaway match is stopped, and the next one works', async () => {
  await expect(hostMatcher(/(a+)+b/, 'a'.repeat(60))).rejects.toMatchObject({ code: 'runaway-regex' });
  expect(await hostMatcher(/a(x)?(b)/, 'cab')).toEqual([[1, 3, -1, -1, 2, 3]]);
});
