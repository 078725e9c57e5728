import type { QuoteType } from 'htmlparser2';

export interface Attribute {
  readonly name: string;
  /** As written, without its quotes. */
  raw: string;
  rawAt: number;
  quote: QuoteType;
  /** The whole attribute. */
  readonly start: number;
  end: number;
}

export interface Tag {
  readonly name: string;
  readonly attributes: Attribute[];
  readonly start: number;
  end: number;
  /** For an element such as `<style>`, the text from `end` up to its closing tag. */
  content?: string;
  /** Set with `content`, within an `<svg>` of a page. */
  inDrawing?: boolean;
}

/** As in a browser, the first of a name counts. */
export function attributeNamed(tag: Tag, name: string): Attribute | undefined {
  for (const attribute of tag.attributes) if (attribute.name === name) return attribute;
  return undefined;
}

export const attributeKeyword = (tag: Tag, name: string): string =>
  attributeNamed(tag, name)?.raw.trim().toLowerCase() ?? '';
