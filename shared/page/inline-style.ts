/** What a `style` attribute does to what a reader sees. */
export interface InlineStyle {
  /** Gone with all that is in it. Zero opacity is not, because pages fade their content in from there. */
  readonly gone: boolean;
  /** Descendants can overrule this one. */
  readonly visible: boolean | undefined;
  readonly numbered: boolean;
  readonly struck: boolean;
  readonly picture: string | undefined;
  readonly width: number;
  readonly height: number;
}

export function readInlineStyle(style: string): InlineStyle {
  const values = new Map<string, string>();
  for (const [, name = '', value = ''] of style
    .replace(/\/\*.*?(\*\/|$)/gs, '')
    .matchAll(/(?<![\w-])([\w-]+)\s*:([^;]*)/g)) {
    values.set(
      name.toLowerCase(),
      value
        .toLowerCase()
        .replace(/!\s*important/, '')
        .trim(),
    );
  }
  const length = (name: string): number => {
    const value = values.get(name) ?? '';
    return value === '0' || value.endsWith('px') ? Number.parseFloat(value) : Number.NaN;
  };
  const visibility = values.get('visibility');
  return {
    gone: values.get('display') === 'none' || ['left', 'top'].some((side) => length(side) <= -5000),
    visible: visibility === 'visible' ? true : visibility === 'hidden' || visibility === 'collapse' ? false : undefined,
    numbered: /decimal|roman|alpha|latin/.test(`${values.get('list-style')} ${values.get('list-style-type')}`),
    struck: `${values.get('text-decoration')} ${values.get('text-decoration-line')}`.includes('line-through'),
    picture: /background(?:-image)?\s*:[^;(]{0,80}url\(\s*["']?([^"')]+)/i.exec(style)?.[1],
    width: length('width'),
    height: length('height'),
  };
}
