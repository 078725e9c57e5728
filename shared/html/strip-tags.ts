import { decodeHTML } from 'entities/decode';
import { scanTokens } from './scan.ts';

/** Tags that do not separate words. */
export const INLINE_TAG =
  /^(?:a|abbr|acronym|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|samp|small|span|strike|strong|su[bp]|time|tt|u|var|wbr)$/i;
const SKIPPED_TAG = /^(?:script|style|svg|template)$/i;

/** A `<` that starts no tag, as in `a<b` or `<desk@example.org>`. */
const STRAY_BRACKET = /<(?=[a-z])(?![\w:-]+(?:>|(?!\/\/)[\s/][^<>=]*[>=]))/gi;

/** Drops tags and decodes entities. It reads tokens and not a tree, so `html` may begin or end anywhere. */
export function stripTags(html: string): string {
  if (!/[<&]/.test(html)) return html;
  const markup = html.replace(STRAY_BRACKET, '&lt;');
  let text = '';
  /** The open element whose text is left out, such as `script`. */
  let skipped = '';
  const separateWords = (name: string): void => {
    if (!skipped && !INLINE_TAG.test(name)) text += ' ';
  };
  scanTokens(markup, {
    onStartTag({ name, selfClosing }): void {
      separateWords(name);
      if (!skipped && !selfClosing && SKIPPED_TAG.test(name)) skipped = name;
    },
    onEndTag(name): void {
      separateWords(name);
      if (skipped === name) skipped = '';
    },
    onText(start, end): void {
      if (!skipped) text += decodeHTML(markup.slice(start, end));
    },
  });
  return text;
}
