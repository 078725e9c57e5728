import { TokenType, tokenizer } from '@csstools/css-tokenizer';
import type { LinkKind, LinkReference } from './reference.ts';

const MAY_HAVE_ADDRESS = /url\(|src\(|@import|image-set\(|\\/i;
/** The functions whose own strings are addresses. */
const TAKES_ADDRESS = /^(?:url|src|image|(?:-webkit-)?image-set)$/;
/** In these at-rules, `url()` is a name or a condition. */
const RULES_WITHOUT_FILES = /^(?:namespace|supports|(?:-moz-)?document)$/;

const quote = (address: string): string => address.replace(/["'()\\ ]/g, '\\$&');

export function cssReferences(css: string): LinkReference[] {
  const found: LinkReference[] = [];
  if (!MAY_HAVE_ADDRESS.test(css)) return found;
  const { nextToken } = tokenizer({ css });
  const functions: string[] = [];
  let atRule = '';
  let inFontFace = false;

  function add(written: string, start: number, end: number): void {
    // `url(#blur)` means an element of the page, not of the style sheet.
    if (RULES_WITHOUT_FILES.test(atRule) || written === '' || written.startsWith('#')) return;
    const kind: LinkKind = atRule === 'import' ? 'style' : inFontFace ? 'font' : 'image';
    found.push({ written, kind, start, end, quote });
  }

  for (let token = nextToken(); token[0] !== TokenType.EOF; token = nextToken()) {
    const [, raw, start, last] = token;
    switch (token[0]) {
      case TokenType.AtKeyword:
        atRule = token[4].value.toLowerCase();
        break;
      case TokenType.OpenCurly:
      case TokenType.CloseCurly:
        inFontFace = atRule === 'font-face';
        atRule = '';
        functions.length = 0;
        break;
      case TokenType.Semicolon:
        atRule = '';
        break;
      case TokenType.Function:
        functions.push(token[4].value.toLowerCase());
        break;
      case TokenType.OpenParen:
        functions.push('');
        break;
      case TokenType.CloseParen:
        functions.pop();
        break;
      case TokenType.URL:
        add(token[4].value, start + raw.indexOf('(') + 1, raw.endsWith(')') ? last : last + 1);
        break;
      case TokenType.String:
        if (functions.length > 0 ? TAKES_ADDRESS.test(functions.at(-1) ?? '') : atRule === 'import') {
          add(token[4].value, start + 1, raw.endsWith(raw.charAt(0)) ? last : last + 1);
        }
    }
  }
  return found;
}
