/** Runs of spaces, line breaks and control characters become one space. */
export function oneLine(text: string): string {
  // A single space is not matched, since replacing each one takes most of the time.
  return text.replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, ' ').trim();
}
