import { INLINE_TAG } from '../../html/strip-tags.ts';
import {
  ancestorAt,
  HEADING,
  hasOwnText,
  isLink,
  LETTER_OR_DIGIT,
  type PageIndex,
  subtreeOf,
  type TagNode,
  textOf,
} from './page/page-index.ts';

const MAX_LINKS_IN_ITEM = 12;

/** Whether other items have this heading without a link. The link would then miss those items. */
function isLinkedOnlyHere(heading: TagNode): boolean {
  const signatureOf = (node: TagNode): string => [node.features, node.parent?.features].join();
  const isInOtherItem = (other: TagNode): boolean =>
    other.parent !== heading.parent &&
    ancestorAt(other, 2) === ancestorAt(heading, 2) &&
    signatureOf(other) === signatureOf(heading);
  return (
    HEADING.test(heading.tag) &&
    heading.samePath.some((other) => other.children.length === 0 && hasOwnText(other) && isInOtherItem(other))
  );
}

/** Whether the other items say the same in this place, as with "Read more". */
function hasStockWords(page: PageIndex, node: TagNode): boolean {
  const words = textOf(page, node);
  return node.samePath.slice(0, 20).filter((other) => textOf(page, other) === words).length > 1;
}

/** The element that a click selects: a word selects its link or heading, and a margin the headline. */
export function clickTarget(page: PageIndex, offset: number): TagNode | undefined {
  const node = page.nodes.get(offset);
  if (!node || node.tag === 'img') return node;
  const words = textOf(page, node);
  // An empty link is laid over its card, and stands for it.
  if (isLink(node) && !words && node.children.length === 0 && node.parent)
    return clickTarget(page, node.parent.element.start);
  const heading = isLink(node) && node.parent && textOf(page, node.parent) === words ? node.parent : node;
  if (isLinkedOnlyHere(heading)) return heading;
  for (let inner = node; INLINE_TAG.test(inner.tag) && !isLink(inner) && inner.parent; inner = inner.parent) {
    const outer = inner.parent;
    const isWhole = isLink(outer) || HEADING.test(outer.tag);
    if (isWhole && (hasOwnText(outer) || (node.features.length === 0 && textOf(page, outer) === words))) return outer;
  }
  const inside = subtreeOf(node).slice(1);
  // A permalink's ¶ or an icon is never what was meant.
  const links = inside.filter((each) => isLink(each) && LETTER_OR_DIGIT.test(textOf(page, each)));
  const [link] = links;
  if (link && links.length === 1 && textOf(page, link) === words && !isLink(node)) {
    return clickTarget(page, link.element.start);
  }
  const isPhrase = links.length === 0 && (HEADING.test(node.tag) || inside.every(({ tag }) => INLINE_TAG.test(tag)));
  if (hasOwnText(node) || (words && isPhrase)) return node;
  if (links.length > MAX_LINKS_IN_ITEM) return undefined;
  const headline =
    inside.find(({ tag }) => HEADING.test(tag)) ??
    links.find((each) => !hasStockWords(page, each)) ??
    inside.find((each) => hasOwnText(each) && !hasStockWords(page, each)) ??
    inside.find(hasOwnText) ??
    inside.find(({ tag }) => tag === 'img');
  return headline && clickTarget(page, headline.element.start);
}
