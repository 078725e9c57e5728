import { OBJECT } from './block.ts';
import type { InlineStyle } from './inline-style.ts';
import type { NodeReader } from './node-reader.ts';

type Attributes = (name: string) => string | undefined;

/** What an element shows by itself, with no text node. */
export interface Widget {
  readonly text: string;
  readonly picture?: { readonly address: string; readonly alt: string };
}

const LAZY_SOURCES = ['data-src', 'data-lazy-src', 'data-original', 'data-lazy', 'data-echo', 'data-url'];
const SOURCE_SETS = ['data-srcset', 'data-lazy-srcset', 'srcset'];
const BEACON = /(?:^|\/)(?:pixel|beacon|track(?:ing)?|1x1|collect|tr)(?:\.(?:gif|png|php))?\/?\?/i;

/** The address that a script would put in `src` once the image scrolls into view. */
export function lazySource(attribute: Attributes): string | undefined {
  return LAZY_SOURCES.map(attribute).find(Boolean);
}

function pictureAddress(attribute: Attributes): string | undefined {
  const source = lazySource(attribute) ?? attribute('src');
  const set = SOURCE_SETS.map(attribute).find(Boolean);
  const isPlaceholder =
    !source || source.startsWith('data:') || (attribute('data-srcset') && source === attribute('src'));
  return (isPlaceholder && set?.trim().split(/,?\s/, 1)[0]) || source;
}

function picture(address: string | undefined, alt = ''): Widget | undefined {
  return address || alt ? { text: OBJECT, picture: { address: address ?? '', alt } } : undefined;
}

function image(attribute: Attributes, style: InlineStyle | undefined, fallback?: string): Widget | undefined {
  const address = pictureAddress(attribute) ?? fallback;
  const size = (side: 'width' | 'height'): number => {
    const styled = style?.[side] ?? Number.NaN;
    return Number.isNaN(styled) ? Number(attribute(side)?.replace(/px$/, '') || Number.NaN) : styled;
  };
  const isPixel = size('width') <= 1 || size('height') <= 1 || (!attribute('alt') && BEACON.test(address ?? ''));
  return isPixel && !lazySource(attribute) ? undefined : picture(address, attribute('alt'));
}

function input(attribute: Attributes): Widget | undefined {
  const type = attribute('type')?.toLowerCase();
  const checked = attribute('checked') !== undefined;
  if (type === 'hidden') return undefined;
  if (type === 'image') return picture(attribute('src'), attribute('alt'));
  if (type === 'checkbox') return { text: checked ? '☑' : '☐' };
  if (type === 'radio') return { text: checked ? '◉' : '○' };
  return { text: (type !== 'password' && attribute('value')?.trim()) || attribute('placeholder')?.trim() || '▭' };
}

export function widgetOf(
  reader: NodeReader,
  node: object,
  tag: string,
  style: InlineStyle | undefined,
): Widget | undefined {
  const attribute: Attributes = (name) => reader.attribute(node, name);
  const child = (name: string): object | undefined =>
    Array.from(reader.children(node)).find((each) => reader.tag(each) === name);
  const addressOf = (element?: object): string | undefined =>
    element && pictureAddress((name) => reader.attribute(element, name));
  switch (tag) {
    case 'img':
      return image(attribute, style);
    case 'picture': {
      // Its <img> speaks for it, unless the source is another picture and not just another format or size.
      const [source, fallback] = [addressOf(child('source')), addressOf(child('img'))];
      const name = fallback
        ?.split('?')[0]
        ?.split('/')
        .at(-1)
        ?.replace(/(?:[-_@](?:\d+\w{0,5}|small|medium|large))?\.\w+$/, '');
      return name && source?.includes(name) ? undefined : picture(source);
    }
    case 'video':
    case 'audio':
      return picture(addressOf(node) ?? addressOf(child('source')) ?? attribute('poster'));
    case 'svg': {
      const title = child('title');
      const [words] = title ? Array.from(reader.children(title)) : [];
      return picture('', attribute('aria-label') ?? (words && reader.text(words)));
    }
    case 'input':
      return input(attribute);
    case 'textarea':
      return reader.children(node).length > 0 ? undefined : { text: attribute('placeholder')?.trim() || '▭' };
    case 'optgroup':
      return { text: attribute('label') ?? '' };
    case 'progress':
    case 'meter':
      return { text: `${attribute('value') ?? '…'} of ${attribute('max') ?? 1}` };
    default:
      return picture(style?.picture);
  }
}
