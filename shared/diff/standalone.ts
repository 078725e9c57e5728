import { withoutLogin } from '../net/address.ts';
import { scanTags } from '../page/links/scan-tags.ts';
import { attributeNamed } from '../page/links/tag.ts';
import { insertion, splice } from '../page/splice.ts';
import { lazySource } from '../page/widgets.ts';
import { escapeHtml } from '../text/escape.ts';
import type { Comparison } from './compare.ts';
import { type HighlightOptions, highlightPage } from './highlight.ts';
import { partOf } from './reading.ts';

const POLICY = "script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'";
/** Whatever charset the page declares, this mark outranks it. */
const BYTE_ORDER_MARK = '\ufeff';

/** The highlighted page as a file: it finds its styles and images on the site, runs nothing, and stays put. */
export function standalonePage(comparison: Comparison, options: Pick<HighlightOptions, 'color'> = {}): string {
  const { document, base } = comparison.after;
  const html = highlightPage(comparison, options);
  const baseTag = base && `<base href="${escapeHtml(withoutLogin(base))}">`;
  // No highlight comes before the head, so it starts where it did.
  const at = partOf(document, 'head')?.contentStart ?? 0;
  const edits = [insertion(at, `<meta http-equiv="Content-Security-Policy" content="${POLICY}">${baseTag}`)];
  scanTags(html, false, (tag) => {
    // The first attribute of a name outranks the page's own.
    const put = (attribute: string): number => edits.push(insertion(tag.start + 1 + tag.name.length, ` ${attribute}`));
    // A refresh would leave the page, and the site's own policy would block its styles and ours.
    if (tag.name === 'meta' && attributeNamed(tag, 'http-equiv')) put('http-equiv=""');
    const lazy = tag.name === 'img' && lazySource((name) => attributeNamed(tag, name)?.raw);
    if (lazy) put(`src="${lazy.replaceAll('"', '&quot;')}"`);
  });
  return BYTE_ORDER_MARK + splice(html, edits);
}
