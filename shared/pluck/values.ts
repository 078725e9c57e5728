import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { scanTokens } from '../html/scan.ts';
import { attributeNamed } from '../html/tag.ts';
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
  let text = '';
  /** The open element whose text is left out, such as `script`. */
  let skipped = '';
  const separateWords = (name: string): void => {
    if (!skipped && !INLINE.test(name)) text += ' ';
  };
  scanTokens(markup, {
    onStartTag({ name, selfClosing }): void {
      separateWords(name);
      if (!skipped && !selfClosing && UNREAD.test(name)) skipped = name;
    },
    onEndTag(name): void {
      separateWords(name);
      if (skipped === name) skipped = '';
    },
    onText(start, end): void {
      if (!skipped) text += decodeHTML(markup.slice(start, end));
    },
  });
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
  const head = source.slice(0, 65_536);
  let href: string | undefined;
  if (/<base\s/i.test(head)) {
    scanTokens(head, {
      onStartTag(tag): void {
        if (tag.name === 'base') href ??= attributeNamed(tag, 'href')?.raw;
      },
    });
  }
  return withoutLogin(safeAddress(href ?? '', url) || url);
}
