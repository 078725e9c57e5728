/** Percent-encodes what is beyond ASCII in a text that has one character for each byte, such as a header. */
export function escapeBytes(text: string): string {
  return text.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}
