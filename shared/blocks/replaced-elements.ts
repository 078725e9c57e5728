import { lazySource } from '../html/lazy-source.ts';
import { select } from '../html/select.ts';
import { attributeOf, parsePage } from '../html/tree.ts';
import { OBJECT_CHAR } from './block.ts';
import { STATUS_ICON } from './element-flags.ts';
import type { HiddenContent } from './hidden-content.ts';
import { type InlineStyle, readInlineStyle } from './inline-style.ts';
import { eachElement, textIn } from './node-reader.ts';

type Attributes = (name: string) => string | undefined;

/** What an image, a control or a similar element shows without any text node. */
interface ReplacedContent {
  readonly text: string;
  readonly pictures?: readonly { readonly address: string; readonly alt: string }[];
}

export const LAZY_BACKGROUNDS = ['data-bg', 'data-bg-src', 'data-background', 'data-background-image'];
const SOURCE_SETS = ['data-srcset', 'data-lazy-srcset', 'srcset'];
const PLACEHOLDER = /^data:|(?:placeholder|blank|spacer|transparent|loading)\.\w+$/;
const PICTURE_FILE = /\.(?:jpe?g|png|webp|avif|svg)\b/i;
const BEACON =
  /(?:^|\/)(?:pixel|beacon|track(?:ing)?|1x1|collect|tr|matomo|piwik|impression|hit)(?:\.(?:gif|png|php))?\/?\?/i;

function pictureAddress(attribute: Attributes): string | undefined {
  const source = lazySource(attribute) ?? attribute('src');
  const set = SOURCE_SETS.map(attribute).find(Boolean);
  const isPlaceholder =
    !source || PLACEHOLDER.test(source) || (attribute('data-srcset') && source === attribute('src'));
  return (isPlaceholder && set?.trim().split(/,?\s/, 1)[0]) || source;
}

function picture(address: string | undefined, alt = ''): ReplacedContent | undefined {
  return address || alt ? { text: OBJECT_CHAR, pictures: [{ address: address ?? '', alt }] } : undefined;
}

function image(attribute: Attributes, style: InlineStyle | undefined): ReplacedContent | undefined {
  const address = pictureAddress(attribute);
  const alt = attribute('alt');
  // Some sites replace emoji with pictures, whose alt text is the emoji.
  if (alt && /emoji/.test(address ?? '') && !/[\p{L}\p{N}]/u.test(alt)) return { text: alt };
  const size = (side: 'width' | 'height'): number => {
    const styled = style?.[side] ?? Number.NaN;
    return Number.isNaN(styled) ? Number(attribute(side)?.replace(/px$/, '') || Number.NaN) : styled;
  };
  const [width, height] = [size('width'), size('height')];
  const isPixel =
    width * height <= 4 ||
    width === 0 ||
    height === 0 ||
    (!alt && (width <= 1 || height <= 1 || BEACON.test(address ?? '')));
  return isPixel && !lazySource(attribute) ? undefined : picture(address, alt);
}

/** The pictures that only a `<noscript>` holds. Mostly it repeats the lazy image beside it, or counts visitors. */
export function noscriptImages(reach: HiddenContent, node: object): ReplacedContent | undefined {
  const { reader } = reach;
  const markup = textIn(reader, node);
  if (!/<img/i.test(markup)) return undefined;
  const names = new Set<string | undefined>();
  const nameOf = (address?: string): string | undefined => address?.split('?')[0]?.split('/').at(-1);
  let hasLazyImage = false;
  function note(element: object, tag: string | undefined): void {
    const attribute: Attributes = (name) => reader.attribute(element, name);
    if (tag !== 'img') return;
    const address = pictureAddress(attribute);
    names.add(nameOf(address));
    hasLazyImage ||= !!address && !PLACEHOLDER.test(address) && address !== attribute('src');
  }
  for (const beside of [reach.sibling(node, -1), reach.sibling(node, 1)]) {
    if (beside && reader.tag(beside) === 'picture') eachElement(reader, beside, note);
    else if (beside) note(beside, reader.tag(beside));
  }
  const pictures = (hasLazyImage ? [] : select(parsePage(markup), 'img')).flatMap((element) => {
    const style = readInlineStyle(attributeOf(element, 'style') ?? '');
    return (!style.hidden && image((name) => attributeOf(element, name), style)?.pictures) || [];
  });
  const own = pictures.filter(({ address, alt }) => !names.has(nameOf(address)) && (alt || PICTURE_FILE.test(address)));
  return own.length > 0 ? { text: OBJECT_CHAR, pictures: own } : undefined;
}

function input(attribute: Attributes): ReplacedContent | undefined {
  const type = attribute('type')?.toLowerCase();
  const checked = attribute('checked') !== undefined;
  if (type === 'hidden') return undefined;
  if (type === 'image') return picture(attribute('src'), attribute('alt'));
  if (type === 'checkbox') return { text: checked ? '☑' : '☐' };
  if (type === 'radio') return { text: checked ? '◉' : '○' };
  return { text: (type !== 'password' && attribute('value')?.trim()) || attribute('placeholder')?.trim() || '▭' };
}

function iconName(names = ''): string | undefined {
  return STATUS_ICON.exec(names)?.[1];
}

export function replacedContentOf(
  reach: HiddenContent,
  node: object,
  tag: string,
  style: InlineStyle | undefined,
): ReplacedContent | undefined {
  const { reader } = reach;
  const attribute: Attributes = (name) => reader.attribute(node, name);
  const child = (name: string): object | undefined =>
    Array.from(reader.children(node)).find((each) => reader.tag(each) === name);
  const addressOf = (element?: object): string | undefined =>
    element && pictureAddress((name) => reader.attribute(element, name));
  switch (tag) {
    case 'img':
      return image(attribute, style);
    case 'picture': {
      // The <img> inside is read anyway. The <source> is added only when it is a different picture, not just another
      // size.
      const [source, fallback] = [addressOf(child('source')), addressOf(child('img'))];
      const name = fallback
        ?.split('?')[0]
        ?.split('/')
        .at(-1)
        ?.replace(/(?:[-_@](?:\d+\w{0,5}|small|medium|large))?\.\w+$/, '');
      return name && source?.includes(name) ? undefined : picture(source);
    }
    case 'video':
    case 'audio': {
      const addresses = [addressOf(node) ?? addressOf(child('source')), attribute('poster')];
      const pictures = addresses.flatMap((address) => picture(address)?.pictures ?? []);
      return pictures.length > 0 ? { text: OBJECT_CHAR, pictures } : undefined;
    }
    case 'svg': {
      const title = child('title');
      const [words] = title ? Array.from(reader.children(title)) : [];
      const use = child('use');
      const sprite = use && (reader.attribute(use, 'href') ?? reader.attribute(use, 'xlink:href'));
      return picture(
        '',
        attribute('aria-label') ?? (words && reader.text(words)) ?? iconName(sprite ?? attribute('class')),
      );
    }
    case 'noscript':
      return noscriptImages(reach, node);
    case 'input':
      return input(attribute);
    case 'textarea':
      return reader.children(node).length > 0 ? undefined : { text: attribute('placeholder')?.trim() || '▭' };
    case 'option':
    case 'optgroup':
      return { text: attribute('label') ?? '' };
    case 'progress':
    case 'meter':
      return { text: `${attribute('value') ?? '…'} of ${attribute('max') ?? 1}` };
    default:
      return picture(
        LAZY_BACKGROUNDS.map(attribute).find((value) => value?.includes('.')) ?? style?.picture,
        iconName(attribute('class')),
      );
  }
}
