import { canonicalUrl } from '../../../shared/crawl/filters/canonical-url.ts';
import { mediaTypeOf, type Snapshot } from '../../../shared/html/snapshot.ts';
import { readLinks } from '../../../shared/links/find-links.ts';
import { rewriteLinks } from '../../../shared/links/rewrite-links.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import type { UrlRecord } from '../copy/records.ts';
import { withoutEmbedded } from '../translate/embedding.ts';
import { addressBetween, COPY_ROOT, pathIn } from '../translate/link-translator.ts';

/**
 * A version of a saved page with the site's addresses again. Else a link would seem to have changed only because its
 * target has been saved since.
 */
export function withSiteAddresses(copy: CopyFolder, { url, path = '', file }: UrlRecord, saved: Buffer): Snapshot {
  // A page that was cleared away has no record of its type left.
  const type = file?.type ?? (/\.html?$/.test(path) ? 'text/html' : '');
  if (file ? file.links !== 'translated' : !type) return { bytes: saved, contentType: type, url };
  const contentType = mediaTypeOf(type);
  const page = readLinks({ bytes: withoutEmbedded(saved), contentType, url: COPY_ROOT + encodeURI(path) });
  const bytes = rewriteLinks(page, (link) => {
    const local = pathIn(link.url);
    const address =
      local === undefined ? link.url : (copy.names.ownerOf(local)?.url ?? new URL(`/${encodeURI(local)}`, url).href);
    return copy.records.resolve(canonicalUrl(address))?.url ?? address;
  });
  return { bytes, contentType, url };
}

/** A highlighted page that is to be saved at `path`, with its styles, pictures and links from the copy. */
export function withCopyAddresses(copy: CopyFolder, html: string, url: string, path: string): Uint8Array {
  const page = readLinks({ bytes: Buffer.from(html), contentType: 'text/html', url });
  // Its content security policy must stay, since that keeps its scripts from running.
  return rewriteLinks({ ...page, repairs: [] }, (link) => {
    const target = copy.records.resolve(link.url)?.path;
    return target && addressBetween(path, target);
  });
}
