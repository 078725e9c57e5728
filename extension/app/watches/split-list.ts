/** The distinct items that a user typed into one field. */
export function splitList(text: string, separator: RegExp = /,/): string[] {
  return [...new Set(text.split(separator).map((item) => item.trim()))].filter(Boolean);
}
