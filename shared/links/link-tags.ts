import { RAW_TEXT_ELEMENTS, scanTokens } from '../html/scan.ts';
import type { Tag } from '../html/tag.ts';
import { LINK_ATTRIBUTE_START } from './attributes.ts';

const ALWAYS_READ = [...RAW_TEXT_ELEMENTS, 'svg', 'meta', 'param', 'iod4'].join('|');
const SPACE = '[ \\t\\n\\r]';
const OTHER_ATTRIBUTES = `(?:${SPACE}+(?:class="[^"]*"|(?!class="|${LINK_ATTRIBUTE_START})[a-z][a-z\\d:-]*(?:="[^"]*"|='[^']*')?)){0,12}`;
/** Up to its fragment. An address with an entity that may stand for `#` is left to the token scan. */
const ADDRESS = '(?![jJ]ava[sS]cript:)[^"#&]*(?:&(?!#|num;)[^"#&]*){0,50}';
const END = `${SPACE}*/?>`;
/** Most anchors start so, and trying them as tags without links first is wasted work. */
const USUAL_LINK = 'a (?:class="[^"]*" )?href=';
/** The commonest tags come first, because they need no look at their attributes. */
const LINKLESS_TAG = `/[a-z][a-z\\d]*>|(?:span|code|div|li|p)(?: class="[^"]*")?>|(?!${USUAL_LINK}|${ALWAYS_READ})[a-z][a-z\\d-]*${OTHER_ATTRIBUTES}${END}`;

/**
 * Matches text and `tags`, and then perhaps a plain anchor. Most of a page is only that, and a regular expression
 * passes over it eight times as fast as the token scan.
 */
function skipPattern(tags: string): RegExp {
  const anchor = `(<a${OTHER_ATTRIBUTES}${SPACE}+href=")(${ADDRESS})((?:#[^"]*)?"${OTHER_ATTRIBUTES}${END})`;
  return new RegExp(`[^<]*(?:<(?:${tags})[^<]*){0,500}(?:${anchor})?`, 'y');
}

/** Anchors such as `href="#top"` are skipped too, until a `<base>` makes them lead to another page. */
const BEFORE_BASE = skipPattern(`${LINKLESS_TAG}|a${OTHER_ATTRIBUTES} href="#[^"]*"${OTHER_ATTRIBUTES}>`);
const AFTER_BASE = skipPattern(LINKLESS_TAG);

/** Called in place of `onTag` for an `<a>` with a double-quoted `href`. `address` is as written, without its fragment. */
type OnPlainAnchor = (address: string, addressAt: number, tagAt: number) => void;

/** A token scan that reports only the start tags that may hold an address. */
export function scanLinkTags(
  source: string,
  xml: boolean,
  onTag: (tag: Tag) => void,
  onPlainAnchor?: OnPlainAnchor,
): void {
  let pattern = BEFORE_BASE;
  scanTokens(source, {
    xml,
    onStartTag(tag): void {
      if (tag.name === 'base') pattern = AFTER_BASE;
      onTag(tag);
    },
    skip(offset): number {
      for (let at = offset; ; ) {
        pattern.lastIndex = at;
        const { 1: before, 2: address = '', 3: after = '' } = pattern.exec(source) ?? [];
        at = pattern.lastIndex;
        if (!before) return at;
        const addressAt = at - after.length - address.length;
        onPlainAnchor?.(address, addressAt, addressAt - before.length);
      }
    },
  });
}
