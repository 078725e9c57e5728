/** What a `style` attribute does to what a reader sees. */
export interface InlineStyle {
  /** Gone with all that is in it. Zero opacity is not, because pages fade their content in from there. */
  readonly gone: boolean;
  /** This outranks the `hidden` attribute. */
  readonly displayed: boolean;
  /** Its font has no size. */
  readonly sizeless: boolean;
  /** Descendants can overrule this one. */
  readonly visible: boolean | undefined;
  readonly numbered: boolean;
  readonly struck: boolean;
  /** The colour behind it. */
  readonly ground: string | undefined;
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
  // With padding, a box of no height is a frame for a picture.
  const isShut =
    values.get('overflow') === 'hidden' &&
    !/padding/i.test(style) &&
    [length('height'), length('max-height')].includes(0);
  const isOffScreen = length('left') <= -5000 || length('top') <= -5000;
  return {
    gone: values.get('display') === 'none' || values.get('content-visibility') === 'hidden' || isShut || isOffScreen,
    displayed: /^(?:block|inline|flex|grid|table)/.test(values.get('display') ?? ''),
    sizeless: length('font-size') === 0,
    ground: (values.get('background-color') ?? values.get('background'))?.replace(/url\(.*|\s/g, ''),
    visible: visibility === 'visible' ? true : visibility === 'hidden' || visibility === 'collapse' ? false : undefined,
    numbered: /decimal|roman|alpha|latin/.test(`${values.get('list-style')} ${values.get('list-style-type')}`),
    struck: `${values.get('text-decoration')} ${values.get('text-decoration-line')}`.includes('line-through'),
    picture: /background(?:-image)?\s*:[^;(]{0,80}url\(\s*["']?([^"')]+)/i.exec(style)?.[1],
    width: length('width'),
    height: length('height'),
  };
}
