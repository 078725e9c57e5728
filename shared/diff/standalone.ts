import { withoutLogin } from '../net/address.ts';
import { type Edit, insertion, splice } from '../page/splice.ts';
import { attributeOf, childrenOf, isElement, type PageNode } from '../page/tree.ts';
import { lazySource } from '../page/widgets.ts';
import { escapeHtml } from '../text/escape.ts';
import type { Comparison } from './compare.ts';
import { type HighlightOptions, highlightEdits } from './highlight.ts';
import { partOf } from './reading.ts';
import { withAttributes } from './source-places.ts';

const POLICY = "script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'";
/** Whatever charset the page declares, this mark outranks it. */
const BYTE_ORDER_MARK = '\ufeff';

/** The highlighted page as a file: it finds its styles and images on the site, runs nothing, and stays put. */
export function standalonePage(comparison: Comparison, options: Pick<HighlightOptions, 'color'> = {}): string {
  const { source, document, base } = comparison.after;
  const at = partOf(document, 'head')?.contentStart ?? 0;
  const baseTag = base && `<base href="${escapeHtml(withoutLogin(base))}">`;
  const edits: Edit[] = [insertion(at, `<meta http-equiv="Content-Security-Policy" content="${POLICY}">${baseTag}`)];
  collectMends(document, edits);
  return BYTE_ORDER_MARK + splice(source, [...edits, ...highlightEdits(comparison, options)]);
}

function collectMends(parent: PageNode, edits: Edit[]): void {
  for (const element of childrenOf(parent)) {
    if (!isElement(element)) continue;
    const attribute = (name: string): string | undefined => attributeOf(element, name);
    // A refresh would leave the page, and the site's own policy would block its styles and ours.
    if (element.tagName === 'meta' && attribute('http-equiv')) edits.push(withAttributes(element, 'http-equiv=""'));
    const lazy = element.tagName === 'img' && lazySource(attribute);
    if (lazy) edits.push(withAttributes(element, `src="${escapeHtml(lazy)}"`));
    collectMends(element, edits);
  }
}
