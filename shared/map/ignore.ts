import { percentDecoded } from '../net/address.ts';
import { linesOf } from '../text/user-file.ts';

/** The lines of an IGNORE.TXT that are not blank. */
export function ignoreLines(text: string): string[] {
  return linesOf(text).flatMap((line) => line.text || []);
}

/** A test for addresses that contain one of the lines, in any letter case and with or without percent escapes. */
export function ignoreTest(lines: readonly string[]): (url: string) => boolean {
  const parts = lines.map((line) => plain(line).replaceAll('\\', '/'));
  return (url) => {
    const address = parts.length > 0 ? plain(url) : '';
    return parts.some((part) => address.includes(part));
  };
}

function plain(text: string): string {
  return percentDecoded(text).normalize().toLowerCase();
}
