import type { HighlightColor } from './change.ts';

/** Each has its own ink, so that it reads on a site of any colour. */
export const PAINTS: Readonly<Record<HighlightColor, { readonly ground: string; readonly ink: string }>> = {
  blue: { ground: '#66ccff', ink: '#000' },
  pink: { ground: '#ffcccc', ink: '#000' },
  yellow: { ground: '#ffff99', ink: '#000' },
  grey: { ground: '#4c4c4c', ink: '#fff' },
};

/** Lines under what is new and through what is gone tell them apart without colour. */
export function highlightStyle(color: HighlightColor): string {
  const { ground, ink } = PAINTS[color];
  const text = (background: string, foreground: string, line: string): string =>
    `display:inline;visibility:visible;opacity:1;position:static;float:none;margin:0;padding:0;font:inherit;border-radius:2px;background:${background};color:${foreground};-webkit-text-fill-color:${foreground};text-shadow:none;text-decoration:${line};`;
  const rules = [
    ['ins.sitewake-added', `${text(ground, ink, 'underline')}box-shadow:0 0 0 1px ${ground};`],
    ['del.sitewake-removed', text('#f3e3e1', '#8a1c16', 'line-through')],
    ['del.sitewake-removed[data-sitewake-line]', 'display:block;width:fit-content;'],
    ['ol>[data-sitewake-gone]', 'display:block;'],
    ['[data-sitewake-mark=added]', `outline:3px solid ${ground};box-shadow:0 0 0 5px ${ink};`],
    ['[data-sitewake-mark=removed]', 'outline:3px dashed #c2352d;'],
    [
      '.sitewake-hide-removed del.sitewake-removed[data-sitewake-change],.sitewake-hide-removed [data-sitewake-gone]',
      'display:none;',
    ],
  ];
  return rules.map(([selector, body]) => `${selector}{${body?.replaceAll(';', '!important;')}}`).join('\n');
}
