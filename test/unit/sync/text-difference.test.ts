import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textDifference } from '../../../shared/job/text-difference.ts';

const MARKS = { same: ' ', removed: '-', added: '+', gap: '…' };
const shown = (before: string, after: string) =>
  textDifference([...before].join('\n'), [...after].join('\n'))
    .lines.map(({ kind, text }) => MARKS[kind] + text)
    .join('');

test('changed lines come with two lines around them', () => {
  expect(shown('abcdefghijklmno', 'abcDefghijkmno')).toBe('… b c-d+D e f… j k-l m n…');
  expect(shown('abc', 'XabcY')).toBe('+X a b c+Y');
});

test('a minified line is shown from where it differs, and other line endings are named', () => {
  const [removed, added] = textDifference(`${'x'.repeat(9000)}old`, `${'x'.repeat(9000)}new`).lines;
  expect([removed.text, added.text]).toEqual([`…${'x'.repeat(60)}old`, `…${'x'.repeat(60)}new`]);
  expect(textDifference('a\r\nb', 'a\nb')).toEqual({ lines: [], note: 'Only the line endings differ.' });
});

test('the removed and added lines account for the whole change', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c', 'd'), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const difference = textDifference(before.join('\n'), after.join('\n')).lines;
      const of = (wanted: string) => difference.flatMap(({ kind, text }) => (kind === wanted ? text : []));
      expect([...before, ...of('added')].sort()).toEqual([...after, ...of('removed')].sort());
    }),
  );
});
