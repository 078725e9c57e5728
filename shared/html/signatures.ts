import { latin1toString } from '@exodus/bytes/single-byte.js';

/** How formats other than HTML begin. Servers often call them `text/html` all the same. */
export const FEED_START =
  /^\s*(?:(?:<!--(?:(?!-->).)*-->|<(?:\?|!DOCTYPE)[^>]*>)\s*)*<(?:[\w-]+:)?(?:rss|feed|RDF)[\s>]/is;
export const CALENDAR_START = /^\s*BEGIN:VCALENDAR\s/i;
export const PDF_START = /^\s*%PDF-\d/;

/** How much of a text is searched for its signature. */
export const SIGNATURE_LENGTH = 4096;

/** The first bytes, each as one character. */
export function startOf(bytes: Uint8Array): string {
  return latin1toString(bytes.subarray(0, SIGNATURE_LENGTH));
}

export function hasOtherSignature(text: string): boolean {
  const start = text.slice(0, SIGNATURE_LENGTH);
  return [FEED_START, CALENDAR_START, PDF_START].some((signature) => signature.test(start));
}
