import { lazySource } from '../html/lazy-source.ts';
import type { InlineStyle } from './inline-style.ts';
import type { NodeReader } from './node-reader.ts';

/** The standard sizes of display adverts. */
const ADVERT_SIZES = new Set(
  '300x250 336x280 728x90 970x90 970x250 468x60 320x50 320x100 300x50 300x600 160x600 120x600'.split(' '),
);
/** A first guess, for adverts and widgets whose size does not give them away. */
const NOT_CONTENT =
  /(?<![a-z\d])(?:ads?|advert\w*|adserver|adframe|sponsor(?:ed)?|doubleclick|\w*syndication|safeframe|aswift|\w*captcha|turnstile|consent)(?![a-z])/i;
/** A frame this narrow or low holds a button or a counter. */
const MIN_SIDE = 50;

/** Whether a frame, embed or object shows content, and not an advert, a tracker or a floating widget. */
export function isContentFrame(reader: NodeReader, node: object, style: InlineStyle | undefined): boolean {
  const attribute = (name: string): string => reader.attribute(node, name) ?? '';
  const size = (side: 'width' | 'height'): number =>
    Number.isNaN(style?.[side] ?? Number.NaN)
      ? Number(attribute(side).replace(/px$/, '') || Number.NaN)
      : Number(style?.[side]);
  const [width, height] = [size('width'), size('height')];
  if (width < MIN_SIDE || height < MIN_SIDE || ADVERT_SIZES.has(`${width}x${height}`)) return false;
  if (attribute('aria-hidden') === 'true' || /^(?:presentation|none)$/.test(attribute('role'))) return false;
  if (/position\s*:\s*fixed/i.test(attribute('style'))) return false;
  const parent = reader.parent(node);
  const around = parent && reader.tag(parent) !== 'body' && reader.tag(parent) ? reader.attribute(parent, 'class') : '';
  // Only the host and first folder are read, since a video's id or a title such as "Our new ad" may hold any word.
  const source = /^(?:(?:https?:)?\/\/[^/]*)?\/?[^/?#]*/.exec(frameAddress(reader, node) ?? '')?.[0];
  const title = attribute('title').split(' ').length <= 2 ? attribute('title') : '';
  return !NOT_CONTENT.test([source, title, around, ...['id', 'name', 'class'].map(attribute)].join(' '));
}

export function frameAddress(reader: NodeReader, node: object): string | undefined {
  const attribute = (name: string): string | undefined => reader.attribute(node, name);
  const address = (lazySource(attribute) ?? attribute('src') ?? attribute('data'))?.trim();
  return address && !/^(?:about|javascript|blob):/i.test(address) ? address : undefined;
}
