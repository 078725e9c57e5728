import type { Tag } from './tag.ts';

const VOID = /^(?:area|base|basefont|br|col|embed|frame|hr|image|img|input|link|meta|param|source|track|wbr)$/;
const CELL_END = /^t(?:[dhr]|body|foot)$/;
const TERM_END = /^d[dt]$/;
const HEADING = /^h[1-6]$/;

/** For an element whose end tag is often left out, the start tags that end it. */
const ENDED_BY = new Map<string, RegExp>([
  [
    'p',
    /^(?:p|h[1-6r]|[dou]l|div|pre|table|form|nav|main|header|footer|section|article|aside|blockquote|fieldset|figure|details|address)$/,
  ],
  ['a', /^a$/],
  ['li', /^li$/],
  ['tr', /^tr$/],
  ['head', /^body$/],
  ['option', /^opt(?:ion|group)$/],
  ...['td', 'th'].map((name) => [name, CELL_END] as const),
  ...['dd', 'dt'].map((name) => [name, TERM_END] as const),
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((name) => [name, HEADING] as const),
]);

export const isEmptyElement = ({ name, selfClosing }: Tag): boolean => selfClosing || VOID.test(name);

/** Whether a start tag ends the innermost open element, as `<li>` ends an open `<li>`. It approximates the tree. */
export function endsElement(startTag: string, open: string): boolean {
  return ENDED_BY.get(open)?.test(startTag) ?? false;
}
