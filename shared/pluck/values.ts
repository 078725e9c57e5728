import { decodeHTMLAttribute } from 'entities/decode';
import { Tokenizer } from 'htmlparser2';
import { IGNORE_TOKENS } from '../html/ignore-tokens.ts';
import { withoutLogin } from '../net/address.ts';
import { oneLine } from '../text/one-line.ts';

/** The tags that part no words. */
export const INLINE =
  /^(?:a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|samp|small|span|strike|strong|su[bp]|time|tt|u|var|wbr)$/i;
const UNREAD = /^(?:script|style|svg|template)$/i;

/** A `<` that starts no tag, as in `a<b` or `<desk@example.org>`. */
const STRAY = /<(?=[a-z])(?![\w:-]+(?:>|(?!\/\/)[\s/][^<>=]*[>=]))/gi;

/** One line, without what could steer a terminal or turn the text around. */
export function tidy(text: string): string {
  return oneLine(text.replace(/[\u202a-\u202e\u2066-\u2069]/g, ''));
}

export function withoutCdata(markup: string): string {
  return markup.includes('<![CDATA[') ? markup.replace(/<!\[CDATA\[|]]>/g, '') : markup;
}

/** Drops tags and decodes entities. A capture may begin or end anywhere, so it is read as tokens, not as a tree. */
export function plainText(captured: string): string {
  if (!/[<&]/.test(captured)) return tidy(captured);
  const markup = captured.replace(STRAY, '&lt;');
  let opened = '';
  let text = '';
  let unread = '';
  const add = (more: string): void => {
    if (!unread) text += more;
  };
  const onTag = (opens: boolean) => (start: number, end: number) => {
    const name = markup.slice(start, end).toLowerCase();
    if (!INLINE.test(name)) add(' ');
    opened = unread ? '' : name;
    if (opens && !unread && UNREAD.test(name)) unread = name;
    else if (!opens && unread === name) unread = '';
  };
  const tokenizer = new Tokenizer(
    {},
    {
      ...IGNORE_TOKENS,
      onopentagname: onTag(true),
      onclosetag: onTag(false),
      onselfclosingtag(): void {
        if (opened === 'svg') unread = '';
      },
      ontext: (start, end) => add(markup.slice(start, end)),
      ontextentity: (code) => add(String.fromCodePoint(code)),
    },
  );
  tokenizer.write(markup);
  tokenizer.end();
  return tidy(text);
}

/** Absolute, or empty when it is not a web, FTP or mail address. */
export function safeAddress(markup: string, base: string): string {
  // JSON and scripts write `\/`, which as two slashes would name another host.
  const written = decodeHTMLAttribute(markup).replaceAll('\\/', '/').trim();
  const url = written ? URL.parse(written, base) : null;
  return url && /^(?:https?|ftps?|mailto):$/.test(url.protocol) ? url.href : '';
}

/** Where a page's relative addresses start. */
export function baseOf(source: string, url: string): string {
  const head = source.slice(0, 65_536).replace(/<!--.*?(?:-->|$)/gs, '');
  const [, ...spellings] = /<base\s[^<>]*?href\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/i.exec(head) ?? [];
  return withoutLogin(safeAddress(spellings.join(''), url) || url);
}
