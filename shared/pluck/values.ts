import { decodeHTMLAttribute } from 'entities/decode';
import { scanTokens } from '../html/scan.ts';
import { stripTags } from '../html/strip-tags.ts';
import { attributeNamed } from '../html/tag.ts';
import { withoutLogin } from '../net/address.ts';
import { oneLine } from '../text/one-line.ts';

/** One line, without control characters or bidirectional overrides. */
export function safeLine(text: string): string {
  return oneLine(text.replace(/[\u202a-\u202e\u2066-\u2069]/g, ''));
}

export function withoutCdata(markup: string): string {
  return markup.includes('<![CDATA[') ? markup.replace(/<!\[CDATA\[|]]>/g, '') : markup;
}

export function withoutJsonEscapes(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g, (sequence) => JSON.parse(`"${sequence}"`));
}

export const fieldText = (markup: string): string => safeLine(stripTags(markup));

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
