import { type Block, type Box, isBox } from '../page/block.ts';
import { type Edit, insertion } from '../page/splice.ts';
import { childrenOf, isElement, type PageElement } from '../page/tree.ts';
import { remembered } from '../remembered.ts';
import { escapeHtml } from '../text/escape.ts';
import type { Comparison } from './compare.ts';
import type { Passage } from './passage.ts';
import { partOf } from './reading.ts';
import { type SourcePlaces, sealedAround } from './source-places.ts';
import { type Token, tokensOf } from './tokens.ts';
import { type Difference, spoken, withoutLinks } from './words.ts';

/** Tags that a removed box keeps, so that it looks as it did. Any other becomes a `div`. */
const KEPT_TAGS =
  /^(?:p|h[1-6]|[uod]l|li|d[td]|table|t(?:head|body|foot|[rdh])|caption|blockquote|pre|article|section)$/;

function struck(text: string, change: number, attributes = ''): string {
  return `<del class="sitewake-removed" data-sitewake-change="${change}"${attributes}>${escapeHtml(text)}</del>`;
}

/** A link's old address would only clutter the page. */
function shownText(passage: Passage, tokens: readonly Token[]): string {
  return spoken(passage, withoutLinks(tokens));
}

/** The removed words of edited passages, each where it stood. */
export function removedWords(
  { before, after, replacements }: Difference,
  change: number,
  places: SourcePlaces,
): Edit[] {
  if (!before || !after) return [];
  const tokens = tokensOf(after);
  return replacements.flatMap(({ removed, added, at }) => {
    const text = shownText(before, removed);
    if (text.trim() === '') return [];
    const following = added.find(({ note }) => !note || note.kind === 'image') ?? (at === 0 ? tokens[0] : undefined);
    if (following) return insertion(places.beside(after, following.start, 'start'), struck(`${text.trim()} `, change));
    return insertion(places.beside(after, (tokens[at - 1]?.end ?? 1) - 1, 'end'), struck(text, change));
  });
}

/** Removed passages, as whole rows, items and paragraphs where the newer page has a place for such. */
export function removedBlocks({ differences, before, after }: Comparison, places: SourcePlaces): Edit[] {
  const changeOf = new Map<Block, number>();
  differences.forEach((difference, change) => {
    if (difference.before && !difference.after) changeOf.set(difference.before.block, change);
  });
  const verdicts = new Map<Box, boolean>();
  function isGone(child: Box | Block): boolean {
    if (!isBox(child)) return changeOf.has(child) || before.all[child.index]?.index === -1;
    return remembered(verdicts, child, () => child.children.every(isGone));
  }
  const shown = new Set<Block>();
  function markup(child: Box | Block, attributes = ''): string {
    if (!isBox(child)) {
      const [passage, change] = [before.all[child.index], changeOf.get(child)];
      shown.add(child);
      if (!passage || change === undefined) return '';
      return struck(shownText(passage, tokensOf(passage)).trim() || '[link]', change, attributes);
    }
    const tag = KEPT_TAGS.test(child.tag) ? child.tag : 'div';
    const inner =
      tag === 'tr'
        ? cellsOf(child)
        : child.children.map((each, index) => markup(each, index > 0 && !isBox(each) ? LINE : ''));
    return `<${tag}${attributes}${child.className && ` class="${escapeHtml(child.className)}"`}>${inner.join('')}</${tag}>`;
  }
  const cellsOf = (row: Box): string[] =>
    elementsIn(row.node).map((node) => {
      const cell = row.children.find((each) => isBox(each) && each.node === node);
      return cell ? markup(cell) : '<td></td>';
    });

  const body = partOf(after.document, 'body');
  return differences.flatMap(({ before: passage, after: kept, previous, next }, change) => {
    if (!passage || kept || shown.has(passage.block)) return [];
    let top: Box | undefined;
    for (
      let box: Box | undefined = passage.block.box;
      box?.parent && box.tag !== 'body' && isGone(box);
      box = box.parent
    )
      top = box;
    for (const [neighbours, side] of [
      [previous, 'end'],
      [next, 'start'],
    ] as const) {
      const sibling = top && neighbours && siblingOf(top, ...neighbours);
      if (!top || !sibling || sealedAround(sibling) || sibling.tagName === 'select') continue;
      const emptied = emptiedCell(top, sibling);
      if (emptied)
        return insertion(
          emptied.contentStart,
          top.children.map((child) => markup(child, isBox(child) ? GONE : '')).join(''),
        );
      return insertion(sibling[side], markup(top, GONE));
    }
    const at = previous
      ? places.beside(previous[1], previous[1].block.raw.trimEnd().length - 1, 'end')
      : next
        ? places.beside(next[1], 0, 'start')
        : (body?.contentStart ?? after.source.length);
    if (!passage.block.spaced || !(previous ?? next)?.[1].block.spaced)
      return insertion(at, markup(passage.block, LINE));
    // Preformatted text shows its own line breaks, and a block would add another.
    const line = shownText(passage, tokensOf(passage));
    return insertion(at, struck(previous ? `\n${line}` : `${line}\n`, change));
  });
}

const GONE = ' data-sitewake-gone';
const LINE = ' data-sitewake-line';

function elementsIn(node: object): PageElement[] {
  return childrenOf(node as PageElement).filter(isElement);
}

/** The element of the newer page that stands where a neighbour of the removed box stood. */
function siblingOf(removed: Box, older: Passage, newer: Passage): PageElement | undefined {
  let [then, now]: (Box | undefined)[] = [older.block.box, newer.block.box];
  while (then && now && then.parent !== removed.parent) [then, now] = [then.parent, now.parent];
  const fits = then && now && then.tag === now.tag && now.parent?.tag === removed.parent?.tag;
  const element = fits ? (now?.node as PageElement) : undefined;
  return element && element.contentStart > element.start ? element : undefined;
}

/** A cell that only lost its text is still there, and another would push the columns aside. */
function emptiedCell(removed: Box, sibling: PageElement): PageElement | undefined {
  if (removed.parent?.tag !== 'tr' || !sibling.parentNode) return undefined;
  const [then, now] = [elementsIn(removed.parent.node), elementsIn(sibling.parentNode)];
  return then.length === now.length ? now[then.indexOf(removed.node as PageElement)] : undefined;
}
