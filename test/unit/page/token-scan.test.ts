import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scanTokens } from '../../../shared/html/scan.ts';

function tokensOf(html: string) {
  const tokens: string[] = [];
  scanTokens(html, {
    onStartTag: ({ name }) => tokens.push(`<${name}>`),
    onEndTag: (name) => tokens.push(`</${name}>`),
    onText: (start, end) => tokens.push(html.slice(start, end)),
  });
  return tokens;
}

test('a script holds text, and a slash closes an element only in SVG', () => {
  expect(tokensOf('<SCRIPT/><b></script ><svg><title/><g></svg><!-- <i> -->end').join(' ')).toBe(
    '<script> <b> </script> <svg> <title> <g> </svg> end',
  );
});

test('well-formed tags and the text between them come back as they were written', () => {
  const part = fc.constantFrom('<p>', '</p>', '<a>', '</b>', '<style>a<b</style>', 'Tea', ' &amp; ', '1 < 2', '>');
  fc.assert(fc.property(fc.array(part), (parts) => tokensOf(parts.join('')).join('') === parts.join('')));
});
