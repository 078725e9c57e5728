import { type Block, type Box, isBox, plainText } from '../../blocks/block.ts';
import { PARSED_PAGE } from '../../blocks/node-reader.ts';
import type { PageElement, PageNode } from '../../html/tree.ts';
import type { SnapshotContent } from '../read/content.ts';

/**
 * Where a block lies. `menu` is what a site repeats on every page: navigation, the footer and dialogs. `margin` is what
 * else surrounds the main content, such as a banner or a sidebar, and may still hold news.
 */
export type PageArea = 'main' | 'margin' | 'menu';

const MENU = /^(?:nav|navigation|menu|menubar|search|dialog|alertdialog|contentinfo)$/;
const MARGIN = /^(?:aside|complementary|banner)$/;
/** Ids and class names are a first guess, for pages without landmarks. `has-sidebar` names no sidebar. */
const named = (names: string): RegExp => new RegExp(`(?<!has|with|no)(?:^|[\\s_-])(?:${names})(?:$|[\\s_-])`, 'i');
const MENU_NAME = named('nav(?:bar|igation)?|menu|breadcrumbs?|footer');
const MARGIN_NAME = named(
  'footer|masthead|banner|top-?bar|side-?bar|related|(?:cookies?|consent)-?(?:bar|notice|modal|popup|manager)',
);
/** A page with less prose than this is too short to tell its main content by where the prose is. */
const MIN_PROSE = 1000;
/** The share of a page's prose that its main content holds, where no landmark says which area that is. */
const MAIN_SHARE = 0.75;
/** A link that is longer than this is a headline rather than an item of a menu. */
const MENU_ITEM_LENGTH = 35;
const SAMPLED_BLOCKS = 20;
const HEADING = /^h[1-6]$/;

/** Tells the area of the page that each block is in. Everything in a region that the user picked is main content. */
export function pageAreaFinder({ root, rules }: SnapshotContent): (block: Block) => PageArea {
  if (rules.only?.length) return () => 'main';
  const { prose, landmarks } = surveyOf(root);
  const proseIn = (box: Box): number => prose.get(box) ?? 0;
  const total = proseIn(root);
  const marked = landmarks.filter((box) => proseIn(box) >= total / 10);
  const mains = new Set(marked.length > 0 ? marked : [total < MIN_PROSE ? root : proseContainer(root, proseIn)]);
  const areas = new Map<Box, PageArea>();

  function areaOf(box: Box): PageArea {
    let area = areas.get(box);
    if (area) return area;
    const outer = box.parent ? areaOf(box.parent) : 'margin';
    // Whatever it is called, an element that holds most of a long page is no menu.
    const holdsPage = total >= MIN_PROSE && proseIn(box) > total / 2;
    if (mains.has(box)) area = 'main';
    else area = outer === 'menu' || holdsPage ? outer : (declaredArea(box) ?? outer);
    areas.set(box, area);
    return area;
  }

  return (block) => {
    const area = areaOf(block.box);
    return (area === 'margin' || leadsWithinPage(block)) && isMenuItem(block) ? 'menu' : area;
  };
}

/** The length of a block's text outside its links. */
export function proseLength({ raw, marks }: Block): number {
  let length = raw.length;
  for (const { kind, start, end } of marks) if (kind === 'link') length -= end - start;
  return Math.max(0, length);
}

/** Prose, and the linked headlines that a front page consists of. */
function contentLength(block: Block): number {
  return block.marks.length === 1 && block.raw.length > MENU_ITEM_LENGTH ? block.raw.length : proseLength(block);
}

/** "Skip to content" and the entries of a table of contents. A heading may link to itself. */
function leadsWithinPage({ marks, box }: Block): boolean {
  return marks.some(({ kind, value }) => kind === 'link' && /^#./.test(value)) && !HEADING.test(box.tag);
}

/** Short links, a button or a picture. */
function isMenuItem(block: Block): boolean {
  if (plainText(block.raw) === '' || isButton(block)) return true;
  const links = block.marks.filter(({ kind }) => kind === 'link').length;
  return links > 0 && proseLength(block) < block.raw.length / 2 && block.raw.trim().length < links * MENU_ITEM_LENGTH;
}

function isButton({ spans: [first] }: Block): boolean {
  let node = first?.node as PageElement | null | undefined;
  for (let depth = 0; node && depth < 5; depth++, node = node.parentNode as PageElement | null)
    if (node.tagName === 'button') return true;
  return false;
}

/** How much prose each box holds, and the boxes that are marked as the main content. */
function surveyOf(root: Box): { prose: Map<Box, number>; landmarks: Box[] } {
  const prose = new Map<Box, number>();
  const landmarks: Box[] = [];
  function visit(box: Box): number {
    let length = 0;
    for (const child of box.children) length += isBox(child) ? visit(child) : contentLength(child);
    // A long footer or cookie dialog must not pass for the main content of a short page.
    if (box.tag === 'footer' || MENU.test(box.role ?? box.tag)) return 0;
    const isLandmark = box.tag === 'main' || box.role === 'main';
    if (isLandmark) landmarks.push(box);
    // Leaving out the small boxes keeps the map small on a table of a million cells.
    if (isLandmark || box === root || length >= MIN_PROSE / 2) prose.set(box, length);
    return length;
  }
  visit(root);
  return { prose, landmarks };
}

/** The innermost element that holds most of the prose. A paragraph, list or table is only a piece of the content. */
function proseContainer(root: Box, proseIn: (box: Box) => number): Box {
  const holdsMost = (child: Box | Block): child is Box =>
    isBox(child) && proseIn(child) >= proseIn(root) * MAIN_SHARE && !/^(?:p|pre|[oud]l|table)$/.test(child.tag);
  const isSection = (child: Box | Block): boolean => {
    const blocks = isBox(child) && !declaredArea(child) ? firstBlocksIn(child) : [];
    return blocks.some(({ box }) => HEADING.test(box.tag)) && blocks.some((block) => proseLength(block) > 150);
  };
  for (let box = root; ; ) {
    const inner = box.children.find(holdsMost);
    // Another section, with a heading and prose of its own, is content too, however much shorter it is.
    if (!inner || box.children.some((child) => child !== inner && isSection(child))) return box;
    box = inner;
  }
}

/** The area that an element's tag, role or name says it is. */
function declaredArea(box: Box): PageArea | undefined {
  const { tag, role = '', className, node } = box;
  if (tag === '' || tag === 'html' || tag === 'body') return undefined;
  if (MENU.test(tag) || MENU.test(role)) return 'menu';
  if (MARGIN.test(tag) || MARGIN.test(role)) return 'margin';
  if (tag === 'footer') return isInContent(box) ? 'margin' : 'menu';
  if (tag === 'header') return isInContent(box) ? undefined : 'margin';
  const names = `${className} ${PARSED_PAGE.attribute(node as PageNode, 'id') ?? ''}`.replace(
    /(?<=[a-z])(?=[A-Z])/g,
    '-',
  );
  // A restaurant's `menu` is content, so the name takes links to make a menu.
  if (MENU_NAME.test(names) && isMostlyLinks(box)) return 'menu';
  return MARGIN_NAME.test(names) ? 'margin' : undefined;
}

function isMostlyLinks(box: Box): boolean {
  const blocks = firstBlocksIn(box);
  return blocks.filter(isMenuItem).length > blocks.length / 2;
}

function firstBlocksIn(box: Box, found: Block[] = []): Block[] {
  for (const child of box.children) {
    if (found.length >= SAMPLED_BLOCKS) break;
    if (isBox(child)) firstBlocksIn(child, found);
    else found.push(child);
  }
  return found;
}

/** The header or footer of an article is not that of the site. */
function isInContent({ parent }: Box): boolean {
  for (let box = parent; box; box = box.parent) if (/^(?:main|article)$/.test(box.role ?? box.tag)) return true;
  return false;
}
