import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { decodeXML } from 'entities/decode';
import type { Crawl } from '../../../shared/crawl/crawl.ts';
import type { Visit } from '../../../shared/crawl/visit.ts';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import { type LinkKind, readLinks } from '../../../shared/links/find-links.ts';
import { isWebUrl, withoutFragment } from '../../../shared/net/address.ts';
import { decodeLoosely } from '../../../shared/text/user-file.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';

const XML_TYPE = /^(?:text|application)\/(?:[\w.-]+\+)?x[ms]l$/;
const READ_BYTES = 256 * 1024;
const SHEET = /<(?:\?xml-stylesheet|xsl:import|xsl:include)(?=\s)[^<>]*?\shref\s*=\s*(["'])([^"'<>]+)\1[^<>]*/g;

/** The start of a saved XML file that has not been read as a document. */
export function savedXml(copy: CopyFolder, url: string): Buffer | undefined {
  const { path, file } = copy.records.entries.get(url) ?? {};
  if (!path || !file || file.links || !(XML_TYPE.test(mediaTypeOf(file.type)) || /\.xslt?$/.test(path))) return;
  const start = Buffer.allocUnsafe(READ_BYTES);
  const descriptor = openSync(join(copy.folder, path), 'r');
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Adds the style sheets of an XML file to the crawl, and what the page that an XSLT sheet draws will load. XML is
 * data, so it stays as served. Browsers apply XSLT only under a server, where its addresses still hold.
 */
export function addXmlSheets(crawl: Crawl, visit: Visit, xml: Buffer): void {
  const add = (url: string, kind: LinkKind): void => {
    if (isWebUrl(url)) crawl.addLink(url, { kind, needed: true, depth: visit.depth, from: visit });
  };
  const text = decodeLoosely(xml);
  for (const { 0: tag, 2: address = '' } of text.matchAll(SHEET)) {
    const url = URL.parse(decodeXML(address), visit.url)?.href ?? '';
    add(withoutFragment(url), tag.includes('text/css') ? 'style' : 'file');
  }
  if (!visit.from || !/<xsl:(?:stylesheet|transform)\s/.test(text)) return;
  // The drawn page has the address of the XML file. An address with braces is computed from the data.
  for (const link of readLinks({ bytes: xml, contentType: 'application/xhtml+xml', url: visit.from.url }).links) {
    if (link.needed && !link.reference.written.includes('{')) add(link.url, link.kind);
  }
}
