/** A page as it was served. Everything else is derived from it each time. */
export interface Snapshot {
  readonly bytes: Uint8Array;
  /** The whole header, with its charset. Empty when unknown. */
  readonly contentType: string;
  /** After redirects. */
  readonly url: string;
}

/** `text/html` of `Text/HTML; charset=utf-8`. */
export function mediaTypeOf(contentType: string): string {
  return (contentType.split(';', 1)[0] ?? '').trim().toLowerCase();
}

export function isHtmlType(contentType: string): boolean {
  const type = mediaTypeOf(contentType);
  return type === 'text/html' || type === 'application/xhtml+xml';
}
