import { parseWebUrl, withoutTypedLogin } from '../net/address.ts';
import { shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { linesOf, troubleAt } from '../text/user-file.ts';
import { linkAddress, type SavedLink } from './saved-link.ts';

const ADDRESS = /([(['‘`]?)\b((?:(?:https?|ftps?):\/\/|mailto:)[^\s<>"“”]+)/gi;
const BARE_ADDRESS = /^(?:localhost|[\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)+)(?::\d+)?(?:[/?#]\S*)?$/iu;
const LIST_MARK = /^(?:[-*•]|\d+[.)])\s+/;
const MARKDOWN_LINK =
  /(?<!\\)\[((?:\\.|[^\\[\]]|\[[^[\]]*\])*)\]\((?:<([^<>]+)>|((?:[^\s()]|\([^\s()]*\))+))(?: "[^"]*")?\)/g;
const MARKDOWN_ESCAPE = /\\([!-/:-@[-`{-~])/g;
const SEPARATORS = ' |,;:-–"“”<>';
const CLOSERS: Readonly<Record<string, string>> = { '(': ')', '[': ']', "'": "'", '‘': '’', '`': '`' };

interface TypedLink {
  readonly address: string;
  readonly title: string;
}

/** One address a line, with a title before or after it if wanted. Lines that start with `#` are comments. */
export function readUrlLines(text: string, source: string): SavedLink[] {
  return linesOf(text).flatMap((line) => {
    if (line.text === '' || line.text.startsWith('#')) return [];
    return splitLine(line.text.replace(LIST_MARK, '')).map(({ address, title }) => {
      const url = addressOf(address);
      if (url) return { url, title, note: '', folder: '' };
      const advice = 'Write one a line, like https://example.org/page, and start other lines with #.';
      throw troubleAt(
        source,
        line.number,
        `"${shorten(withoutTypedLogin(address), 60)}" is not a web address. ${advice}`,
      );
    });
  });
}

function splitLine(line: string): TypedLink[] {
  const marked: TypedLink[] = [];
  const plain: string[] = [];
  const hasBracket = /(?:^|\s)\(/.test(line);
  const rest = line
    .replace(MARKDOWN_LINK, (_whole, label: string, bracketed: string | undefined, bare: string) => {
      marked.push({ address: bracketed ?? bare, title: oneLine(label.replace(MARKDOWN_ESCAPE, '$1')) });
      return ' ';
    })
    .replace(ADDRESS, (_whole, opener: string, written: string) => {
      plain.push(withoutCloser(written.replace(/[,;]$/, ''), CLOSERS[opener] ?? (hasBracket ? ')' : '')));
      return ' ';
    });
  const title = titleIn(rest);
  if (marked.length + plain.length > 0) return [...marked, ...plain.map((address) => ({ address, title }))];
  // Columns copied from a spreadsheet.
  const [address = '', ...columns] = line.split('\t');
  return [{ address: address.trim(), title: titleIn(columns.join(' ')) }];
}

/** A bracket or a quote that was opened before the address is no part of it. */
function withoutCloser(address: string, closer: string): string {
  const [, inner] = /^(.*)[)\]'’`][.!?:]?$/.exec(address) ?? [];
  if (inner === undefined || address[inner.length] !== closer) return address;
  return closer === ')' && inner.split('(').length > inner.split(')').length ? address : inner;
}

function titleIn(text: string): string {
  if (/^[\s[\],"]*$/.test(text)) return '';
  const words = [...oneLine(text)];
  const isWord = (character: string): boolean => !SEPARATORS.includes(character);
  return words.slice(words.findIndex(isWord), words.findLastIndex(isWord) + 1).join('');
}

function addressOf(written: string): string | undefined {
  const url = linkAddress(
    BARE_ADDRESS.test(written) && URL.canParse(`https://${written}`) ? parseWebUrl(written).href : written,
  );
  // The URL parser takes `example.org,News` for a host name.
  return url && !/[,;]/.test(new URL(url).hostname) ? url : undefined;
}
