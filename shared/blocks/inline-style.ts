/** What a `style` attribute does to what a reader sees. */
export interface InlineStyle {
  /** Hidden with all its descendants. Zero opacity does not count, because pages fade their content in from there. */
  readonly hidden: boolean;
  /** It has no height, as the closed panel of an accordion that slides open. */
  readonly folded: boolean;
  /** It sets a visible `display`, which overrides the `hidden` attribute. */
  readonly displayed: boolean;
  readonly zeroFontSize: boolean;
  /** Its `visibility`, which descendants can override. */
  readonly visible: boolean | undefined;
  readonly numbered: boolean;
  readonly struck: boolean;
  readonly background: string | undefined;
  readonly picture: string | undefined;
  readonly width: number;
  readonly height: number;
}

export function readInlineStyle(style: string): InlineStyle {
  const values = new Map<string, string>();
  const declarations = style
    .toLowerCase()
    .replace(/\/\*.*?(\*\/|$)/gs, '')
    .matchAll(/(?<![\w-])([\w-]+)\s*:([^;!]*)(!?)/g);
  const important = new Set<string>();
  for (const [, name = '', value = '', bang] of declarations) {
    if (bang) important.add(name);
    if (bang || !important.has(name)) values.set(name, value.trim());
  }
  const length = (name: string): number => {
    const value = values.get(name) ?? '';
    return value === '0' || value.endsWith('px') ? Number.parseFloat(value) : Number.NaN;
  };
  const visibility = values.get('visibility');
  // A box of zero height that has padding is still visible: pages use it to keep a picture's aspect ratio.
  const isCollapsed =
    values.get('overflow') === 'hidden' &&
    !/padding/i.test(style) &&
    [length('height'), length('max-height')].includes(0);
  const isOffScreen = length('left') <= -5000 || length('top') <= -5000;
  return {
    hidden:
      values.get('display') === 'none' || values.get('content-visibility') === 'hidden' || isCollapsed || isOffScreen,
    folded: isCollapsed,
    displayed: /^(?:block|inline|flex|grid|table)/.test(values.get('display') ?? ''),
    zeroFontSize: length('font-size') === 0,
    background: (values.get('background-color') ?? values.get('background'))?.replace(/url\(.*|\s/g, ''),
    visible: visibility === 'visible' ? true : visibility === 'hidden' || visibility === 'collapse' ? false : undefined,
    numbered: /decimal|roman|alpha|latin/.test(`${values.get('list-style')} ${values.get('list-style-type')}`),
    struck: `${values.get('text-decoration')} ${values.get('text-decoration-line')}`.includes('line-through'),
    picture: /background(?:-image)?\s*:[^;(]{0,80}url\(\s*["']?([^"')]+)/i.exec(style)?.[1],
    width: length('width'),
    height: length('height'),
  };
}
