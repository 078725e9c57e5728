import { decodeHTMLAttribute } from 'entities/decode';
import type { QuoteType } from 'htmlparser2';

export interface Attribute {
  readonly name: string;
  /** The value as written, without its quotes and with its entities. */
  raw: string;
  rawAt: number;
  quote: QuoteType;
  /** The range of the whole attribute. */
  readonly start: number;
  end: number;
}

/** A start tag from the token scan. Names are in lower case. */
export interface Tag {
  readonly name: string;
  readonly attributes: Attribute[];
  readonly start: number;
  end: number;
  /** It is written `<path/>`, in XML or SVG. In HTML that slash means nothing. */
  selfClosing: boolean;
  /** It is inside an `<svg>` of an HTML page. */
  inSvg: boolean;
  /** For a raw text element such as `<style>`, the text from `end` up to its end tag. */
  content: string | undefined;
}

/** Of two attributes with one name, browsers use the first. */
export function attributeNamed(tag: Tag, name: string): Attribute | undefined {
  for (const attribute of tag.attributes) if (attribute.name === name) return attribute;
  return undefined;
}

/** The value of an attribute such as `type` or `rel`, in lower case. Empty when it is absent. */
export function attributeKeyword(tag: Tag, name: string): string {
  return attributeNamed(tag, name)?.raw.trim().toLowerCase() ?? '';
}

export function attributeValue(tag: Tag, name: string): string | undefined {
  const raw = attributeNamed(tag, name)?.raw;
  return raw?.includes('&') ? decodeHTMLAttribute(raw) : raw;
}
