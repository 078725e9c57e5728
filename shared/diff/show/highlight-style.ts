import type { HighlightColor } from '../change.ts';

/** Each colour sets the text colour too, so that highlights are legible on any site. */
export const HIGHLIGHT_PALETTE: Readonly<
  Record<HighlightColor, { readonly background: string; readonly foreground: string }>
> = {
  blue: { background: '#66ccff', foreground: '#000' },
  pink: { background: '#ffcccc', foreground: '#000' },
  yellow: { background: '#ffff99', foreground: '#000' },
  grey: { background: '#4c4c4c', foreground: '#fff' },
};

/** The highlights' style sheet. Underlines and strikethroughs tell added from removed text without colour. */
export function highlightStyle(color: HighlightColor): string {
  const { background, foreground } = HIGHLIGHT_PALETTE[color];
  const text = (background: string, foreground: string, line: string): string =>
    `display:inline;visibility:visible;opacity:1;position:static;float:none;margin:0;padding:0;font:inherit;border-radius:2px;background:${background};color:${foreground};-webkit-text-fill-color:${foreground};text-shadow:none;text-decoration:${line};`;
  const rules = [
    ['ins.sitewake-added', `${text(background, foreground, 'underline')}box-shadow:0 0 0 1px ${background};`],
    ['del.sitewake-removed', text('#f3e3e1', '#8a1c16', 'line-through')],
    ['del.sitewake-removed[data-sitewake-line]', 'display:block;width:fit-content;'],
    ['ol>[data-sitewake-gone]', 'display:block;'],
    ['[data-sitewake-mark=added]', `outline:3px solid ${background};box-shadow:0 0 0 5px ${foreground};`],
    ['[data-sitewake-mark=removed]', 'outline:3px dashed #c2352d;'],
    [
      '.sitewake-hide-removed del.sitewake-removed[data-sitewake-change],.sitewake-hide-removed [data-sitewake-gone]',
      'display:none;',
    ],
  ];
  return rules.map(([selector, body]) => `${selector}{${body?.replaceAll(';', '!important;')}}`).join('\n');
}
