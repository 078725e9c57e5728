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

/** Where a document writes an address. */
export interface ReferenceRange {
  readonly start: number;
  readonly end: number;
  /** Where the tag starts, for an attribute that is the address alone. */
  readonly tagAt?: number;
}

/** An address as a document writes it. */
export interface LinkReference extends ReferenceRange {
  /** With entities and escapes undone. */
  readonly written: string;
  readonly kind: LinkKind;
  /** Escapes a new address for this place in the document. */
  readonly quote: (address: string) => string;
  /** Set where the kind alone does not tell whether the document needs it. */
  readonly needed?: boolean;
  /** It is a string in a script, which may change it before use. */
  readonly isGuessed?: boolean;
  /** Later anchors that write the same address. Each range ends before that anchor's own fragment. */
  readonly repeats?: readonly ReferenceRange[];
}

/** A part of a document in another syntax, such as the CSS in an attribute. */
export interface EmbeddedText {
  readonly text: string;
  /** Turns an offset in `text` into one in the document. */
  readonly place: (offset: number) => number;
  readonly quote: (address: string) => string;
}

export const asIs = (address: string): string => address;

/** Converts references that were found in an embedded text to those of the document around it. */
export function toOuterOffsets(references: readonly LinkReference[], { place, quote }: EmbeddedText): LinkReference[] {
  return references.map((inner) => ({
    written: inner.written,
    kind: inner.kind,
    start: place(inner.start),
    end: place(inner.end),
    quote: (address) => quote(inner.quote(address)),
    needed: inner.needed,
    isGuessed: inner.isGuessed,
    repeats: inner.repeats?.map(({ start, end }) => ({ start: place(start), end: place(end) })),
  }));
}
