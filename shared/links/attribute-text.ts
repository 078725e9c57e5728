import { decodeHTMLAttribute } from 'entities/decode';
import { QuoteType } from 'htmlparser2';
import type { Attribute } from '../html/tag.ts';
import { percentEncode } from './byte-view.ts';
import type { EmbeddedText } from './reference.ts';

const ENTITY = /&#?\w+[;=]?/g;

/** The source is read as bytes, so `&eacute;` becomes `%C3%A9` and not `é`. */
function decodeEntity(entity: string): string {
  return decodeHTMLAttribute(entity).replace(/[^\0-\x7f]+/gu, percentEncode);
}

export function withoutEntities(raw: string): string {
  return raw.includes('&') ? raw.replace(ENTITY, decodeEntity) : raw;
}

const entityFor = (mark: string): string => (mark === '&' ? '&amp;' : `&#${mark.charCodeAt(0)};`);
export const QUOTERS: Readonly<Record<QuoteType, (address: string) => string>> = {
  [QuoteType.Double]: (address) => address.replace(/[&"<]/g, entityFor),
  [QuoteType.Single]: (address) => address.replace(/[&'<]/g, entityFor),
  [QuoteType.Unquoted]: (address) => address.replace(/[&"'<>\t\n\f\r ]/g, entityFor),
  [QuoteType.NoValue]: (address) => address,
};

/** An attribute's decoded value, such as the CSS of `style`, with the way back to source offsets. */
export function embeddedIn({ raw, rawAt, quote }: Pick<Attribute, 'raw' | 'rawAt' | 'quote'>): EmbeddedText {
  let text = '';
  const offsets: number[] = [];
  for (const { 0: piece, index } of raw.matchAll(new RegExp(`${ENTITY.source}|[^&]+|&`, 'g'))) {
    const decoded = withoutEntities(piece);
    for (let offset = 0; offset < decoded.length; offset++) offsets.push(index + Math.min(offset, piece.length));
    text += decoded;
  }
  return { text, place: (offset) => rawAt + (offsets[offset] ?? raw.length), quote: QUOTERS[quote] };
}
