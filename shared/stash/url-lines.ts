import { parseWebUrl, withoutLogin } from '../net/address.ts';
import { shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { linesOf, troubleAt } from '../text/user-file.ts';
import { linkAddress, type SavedLink } from './saved-link.ts';

const ADDRESS = /\b(?:(?:https?|ftps?):\/\/|mailto:)[^\s<>"“”]+/gi;
const BARE_ADDRESS = /^(?:localhost|[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)+)(?::\d+)?(?:[/?#]\S*)?$/iu;
const LIST_MARK = /^(?:[-*•]|\d+[.)])\s+/;
const SEPARATORS = ' |,;:-–"“”<>';

/** One address a line, with a title before or after it if wanted. Lines that start with `#` are comments. */
export function readUrlLines(text: string, source: string): SavedLink[] {
  return linesOf(text).flatMap((line) => {
    if (line.text === '' || line.text.startsWith('#')) return [];
    const { addresses, title } = splitLine(line.text.replace(LIST_MARK, ''));
    return addresses.map((address) => {
      const url = addressOf(address);
      if (url) return { url, title, note: '', folder: '' };
      const advice = 'Write one a line, like https://example.org/page, and start other lines with #.';
      throw troubleAt(source, line.number, `"${shorten(withoutLogin(address), 60)}" is not a web address. ${advice}`);
    });
  });
}

function splitLine(line: string): { addresses: string[]; title: string } {
  const [, label, target] = /^\[(.*)\]\(<?([^\s<>\]]+)>?\)$/.exec(line) ?? [];
  if (target) return { addresses: [target], title: oneLine(label ?? '') };
  const found = line.match(ADDRESS);
  if (!found) return { addresses: [line], title: '' };
  const words = [...oneLine(line.replace(ADDRESS, ' '))];
  const isWord = (character: string): boolean => !SEPARATORS.includes(character);
  const title = words.slice(words.findIndex(isWord), words.findLastIndex(isWord) + 1).join('');
  return { addresses: found.map((address) => address.replace(/[,;]$/, '')), title };
}

function addressOf(written: string): string | undefined {
  const url = linkAddress(
    BARE_ADDRESS.test(written) && URL.canParse(`https://${written}`) ? parseWebUrl(written).href : written,
  );
  // The URL parser takes `example.org,News` for a host name.
  return url && !/[,;]/.test(new URL(url).hostname) ? url : undefined;
}
