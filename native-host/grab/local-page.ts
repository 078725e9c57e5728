import { isHtmlType, mediaTypeOf } from '../../shared/html/snapshot.ts';
import type { Link, PageLinks } from '../../shared/links/find-links.ts';
import { rewriteLinks } from '../../shared/links/rewrite-links.ts';
import { embed, needsEmbedding } from '../mirror/translate/embedding.ts';
import type { FetchedParts, PageResource } from './fetch-parts.ts';

/** Where a document finds another part. Undefined leaves the link to the live site. */
type AddressOf = (target: PageResource, link: Link) => string | undefined;

/** A part's document as it is to be saved: its links translated, and a comment at the end of HTML. */
export function localPage(
  part: PageResource,
  page: PageLinks,
  fetched: FetchedParts,
  addressOf: AddressOf,
): Uint8Array {
  const targets = new Map<string, PageResource>();
  let content = rewriteLinks(page, (link) => {
    const target = fetched.partAt(link.url);
    const address = target && addressOf(target, link);
    if (target && address && !address.startsWith('data:')) targets.set(address, target);
    return address;
  });
  if (needsEmbedding(page)) {
    content = embed(content, page.syntax === 'html', (address) => {
      const { content: bytes, contentType = '' } = targets.get(address) ?? {};
      return bytes instanceof Uint8Array ? { bytes, type: mediaTypeOf(contentType) } : undefined;
    });
  }
  if (page.syntax !== 'html' && !isHtmlType(part.contentType)) return content;

  const time = new Date().toISOString().replace(/\.\d+/, '');
  const origin = part.url.replace(/(?<=-)-/g, '%2D');
  return Buffer.concat([content, Buffer.from(`\n<!-- Fetched ${time} from ${origin} -->\n`)]);
}
