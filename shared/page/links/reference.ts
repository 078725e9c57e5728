/** `other` is an address that is kept correct but never fetched, such as a form's action or a `tel:` link. */
export const LINK_KINDS = [
  'page',
  'frame',
  'image',
  'media',
  'font',
  'style',
  'script',
  'module',
  'file',
  'mail',
  'other',
] as const;
export type LinkKind = (typeof LINK_KINDS)[number];

/** An address as a document writes it, from `start` up to `end`. */
export interface Reference {
  /** With entities and escapes undone. */
  readonly written: string;
  readonly kind: LinkKind;
  readonly start: number;
  readonly end: number;
  /** Makes another address fit to stand in its place. */
  readonly quote: (address: string) => string;
  /** Set where the kind alone does not tell whether the document needs it. */
  readonly needed?: boolean;
  /** Where the tag of an anchor or a `<link>` starts. */
  readonly tagAt?: number;
}

/** A stretch of a document that is in a language of its own, such as the CSS in an attribute. */
export interface Embedded {
  readonly text: string;
  /** Turns an offset in `text` into one in the document. */
  readonly place: (offset: number) => number;
  readonly quote: (address: string) => string;
}

export const asIs = (address: string): string => address;

/** Carries references that were found in an embedded text over to the document around it. */
export function lift(references: readonly Reference[], { place, quote }: Embedded): Reference[] {
  return references.map((inner) => ({
    written: inner.written,
    kind: inner.kind,
    start: place(inner.start),
    end: place(inner.end),
    quote: (address) => quote(inner.quote(address)),
    needed: inner.needed,
  }));
}
