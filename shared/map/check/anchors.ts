import { decodeHTMLAttribute } from 'entities/decode';
import { scanTokens } from '../../html/scan.ts';
import { attributeValue } from '../../html/tag.ts';
import { decodePiece } from '../../links/byte-view.ts';
import { type Anchor, anchorAt, type PageLinks } from '../../links/find-links.ts';
import { percentDecoded } from '../../net/address.ts';

// These also match in scripts and comments. That errs on the side of a link that works, and a script may write the tag.
const VALUE = `\\s*\\\\?(?:"([^"\\\\]*)|'([^'\\\\]*)|([^\\s>]+))`;
/** Looking back from each `=` finds both attributes in the time that one search for a name takes. */
const ID_OR_NAME = new RegExp(`=(?<=(?:[\\s"'.:]id|<a\\s(?:[^<>]{0,500}[\\s"'])?name)\\s*=)${VALUE}`, 'gi');
const OWN_FRAGMENT = /#(?<=href\s*=\s*["']?#)[^\s"'>]+/iy;
/** A script may give a heading its words as an id, or look for the fragment in a `data-` attribute or a string. */
const PLAIN_HEADING = /<h[1-6](?![^<>]{0,500}\sid=)[^<>]{0,500}>([^<]{1,200})/gi;
const SCRIPT_TARGET = /\sdata-[\w-]{1,40}="#?([a-z][\w-]{0,80})"|(?<!href=)["']#([a-z][\w-]{0,80})["']/gi;
const SCRIPT = /<script(?![^>]{0,200}json)[\s>]/i;
/** Routes, parameters and text fragments, which name no element. */
const NOT_A_NAME = /^(?:top$|[!?]|:~:)|[/=]/i;
const NEEDS_CLEANING = /[\s%:]/;

/** The element that a fragment names, without its `#`. Empty where it names none. */
export function anchorNameOf(fragment: string): string {
  let name = fragment.slice(1);
  if (NEEDS_CLEANING.test(name)) name = percentDecoded(name.replace(/[\t\n\r]/g, '').trimEnd()).replace(/:~:.*/s, '');
  return NOT_A_NAME.test(name) ? '' : name;
}

export const hasScripts = ({ source }: PageLinks): boolean => SCRIPT.test(source);

/** Its scripts must draw all its content. */
export const isShell = (page: PageLinks): boolean => !/<(?:h[1-6]|p)[\s>]/i.test(page.source) && hasScripts(page);

/** The names that a fragment can reach on a page. Undefined where scripts must draw its content first. */
export function anchorNamesOf(page: PageLinks, isScripted: boolean): Set<string> | undefined {
  if (page.syntax !== 'html' && page.syntax !== 'xml') return undefined;
  if (isScripted && isShell(page)) return undefined;
  const names = new Set<string>();
  for (const pattern of isScripted ? [ID_OR_NAME, SCRIPT_TARGET] : [ID_OR_NAME]) {
    for (const match of page.source.matchAll(pattern)) {
      const name = textOf(match[1] ?? match[2] ?? match[3] ?? '', page);
      names.add(name.includes('%') ? percentDecoded(name) : name);
      // GitHub and GitLab prefix the ids of Markdown headings, and a script takes the prefix off.
      if (isScripted && name.startsWith('user-content-')) names.add(name.slice('user-content-'.length));
    }
  }
  if (isScripted)
    for (const [, words = ''] of page.source.matchAll(PLAIN_HEADING)) names.add(slugOf(textOf(words, page)));
  return names;
}

/** The links of a page to fragments of its own that it lacks. `url` is the fragment alone. */
export function danglingAnchorsOf(page: PageLinks, names: ReadonlySet<string>): Anchor[] {
  function isMissing(fragment: string): boolean {
    const name = anchorNameOf(fragment);
    return name !== '' && !names.has(name);
  }
  // Few pages have any, so the exact and slower scan is left for those.
  if (page.base || !ownFragmentsOf(page).some(isMissing)) return [];
  const found: Anchor[] = [];
  scanTokens(page.source, {
    onStartTag(tag): void {
      const href = tag.name === 'a' || tag.name === 'area' ? attributeValue(tag, 'href')?.trim() : undefined;
      const fragment = href?.startsWith('#') && decodePiece(href, page.encoding);
      if (fragment && isMissing(fragment)) found.push(anchorAt(page, fragment, { tagAt: tag.start, end: tag.end - 1 }));
    },
  });
  return found;
}

/** `indexOf` passes over a page nine times as fast as a regular expression. */
function ownFragmentsOf(page: PageLinks): string[] {
  const fragments: string[] = [];
  for (let at = page.source.indexOf('#'); at >= 0; ) {
    OWN_FRAGMENT.lastIndex = at;
    const raw = OWN_FRAGMENT.exec(page.source)?.[0];
    if (raw) fragments.push(textOf(raw, page));
    at = page.source.indexOf('#', at + (raw?.length ?? 1));
  }
  return fragments;
}

/** The value of an attribute, as the source writes it. */
export function textOf(raw: string, { encoding }: PageLinks): string {
  const text = decodePiece(raw, encoding);
  return text.includes('&') ? decodeHTMLAttribute(text) : text;
}

function slugOf(words: string): string {
  return words
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s_-]/gu, '')
    .replace(/\s+/g, '-');
}
