import { lazySource } from '../../html/lazy-source.ts';
import { insertion, splice } from '../../html/splice.ts';
import { attributeNamed } from '../../html/tag.ts';
import { scanLinkTags } from '../../links/link-tags.ts';
import { withoutLogin } from '../../net/address.ts';
import { escapeHtml } from '../../text/escape.ts';
import type { Comparison } from '../compare.ts';
import { headOrBody } from '../read/content.ts';
import { type HighlightOptions, highlightPage } from './highlight.ts';

const POLICY = "script-src 'none'; object-src 'none'; frame-src 'none'; form-action 'none'";
/** A byte order mark overrides any charset that the page declares. */
const BYTE_ORDER_MARK = '\ufeff';

/** The highlighted page as a file. It loads its styles and images from the site, runs no script and never redirects. */
export function standalonePage(comparison: Comparison, options: Pick<HighlightOptions, 'color'> = {}): string {
  const { document, base } = comparison.after;
  const html = highlightPage(comparison, options);
  const baseTag = base && `<base href="${escapeHtml(withoutLogin(base))}">`;
  // No highlight is inserted before the head, so its offset is still valid.
  const at = headOrBody(document, 'head')?.contentStart ?? 0;
  const edits = [insertion(at, `<meta http-equiv="Content-Security-Policy" content="${POLICY}">${baseTag}`)];
  scanLinkTags(html, false, (tag) => {
    // Of two attributes with one name, browsers use the first.
    const put = (attribute: string): number => edits.push(insertion(tag.start + 1 + tag.name.length, ` ${attribute}`));
    // A refresh would leave the page, and the site's own policy would block its styles and ours.
    if (tag.name === 'meta' && attributeNamed(tag, 'http-equiv')) put('http-equiv=""');
    const lazy = tag.name === 'img' && lazySource((name) => attributeNamed(tag, name)?.raw);
    if (lazy) put(`src="${lazy.replaceAll('"', '&quot;')}"`);
  });
  return BYTE_ORDER_MARK + splice(html, edits);
}
