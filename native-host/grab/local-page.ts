import type { Link, PageLinks } from '../../shared/page/links.ts';
import { relink } from '../../shared/page/relink.ts';
import { isHtmlType } from '../../shared/page/snapshot.ts';
import type { Gathered, Part } from './gather.ts';

/** Where a document finds another part. Undefined leaves the link to the live site. */
export type AddressOf = (target: Part, link: Link) => string | undefined;

/** A part's document as it is to be saved: its links translated, and a comment at the end of HTML. */
export function localPage(part: Part, page: PageLinks, gathered: Gathered, addressOf: AddressOf): Uint8Array {
  const sprites = new Set<PageLinks>();
  const translate = (link: Link): string | undefined => {
    const target = gathered.partAt(link.url);
    return target && addressOf(target, link);
  };
  const content = relink(page, (link) => {
    const sprite = isUse(page, link) ? gathered.partAt(link.url)?.page : undefined;
    if (sprite?.syntax !== 'xml') return translate(link);
    sprites.add(sprite);
    return '';
  });
  if (page.syntax !== 'html' && !isHtmlType(part.contentType)) return content;

  const time = new Date().toISOString().replace(/\.\d+/, '');
  const pieces = [...sprites].flatMap((sprite) => [
    '\n<div aria-hidden="true" style="position:absolute;width:0;height:0;overflow:hidden">',
    Buffer.from(relink(sprite, translate)),
    '</div>',
  ]);
  pieces.push(`\n<!-- Fetched ${time} from ${part.url.replace(/(?<=-)-/g, '%2D')} -->\n`);
  return Buffer.concat([content, ...pieces.map((piece) => Buffer.from(piece))]);
}

/** Browsers let `<use>` reach neither a file nor a data URL, so its drawing has to move into the page. */
function isUse({ syntax, source }: PageLinks, { reference: { tagAt }, fragment }: Link): boolean {
  return syntax === 'html' && fragment !== '' && tagAt !== undefined && /^<use\s/i.test(source.slice(tagAt, tagAt + 5));
}
