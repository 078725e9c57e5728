import { type Block, type Box, isBox } from '../../blocks/block.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { type Edit, insertion } from '../../html/splice.ts';
import { childrenOf, isElement, type PageElement } from '../../html/tree.ts';
import { escapeHtml } from '../../text/escape.ts';
import type { Comparison } from '../compare.ts';
import { type Difference, textOfTokens, withoutLinks } from '../match/word-diff.ts';
import { headOrBody } from '../read/content.ts';
import type { Passage } from '../read/passage.ts';
import { type Token, tokensOf } from '../read/tokens.ts';
import { atomicAncestorOf, type SourceLocator } from './source-locator.ts';

/** Tags that a removed box keeps, so that it looks as it did. Any other becomes a `div`. */
const KEPT_TAGS =
  /^(?:p|h[1-6]|[uod]l|li|d[td]|table|t(?:head|body|foot|[rdh])|caption|blockquote|pre|article|section)$/;

function delMarkup(text: string, change: number, attributes = ''): string {
  return `<del class="sitewake-removed" data-sitewake-change="${change}"${attributes}>${escapeHtml(text)}</del>`;
}

/** Leaves out link addresses, which would clutter the page. */
function shownText(passage: Passage, tokens: readonly Token[]): string {
  return textOfTokens(passage, withoutLinks(tokens));
}

/** Edits that put the removed words of an edited passage back where they were. */
export function removedWords(
  { before, after, replacements }: Difference,
  change: number,
  locator: SourceLocator,
): Edit[] {
  if (!before || !after) return [];
  const tokens = tokensOf(after);
  return replacements.flatMap(({ removed, added, at }) => {
    const text = shownText(before, removed);
    if (text.trim() === '') return [];
    const following =
      added.find(({ annotation }) => !annotation || annotation.kind === 'image') ?? (at === 0 ? tokens[0] : undefined);
    if (following)
      return insertion(locator.beside(after, following.start, 'start'), delMarkup(`${text.trim()} `, change));
    return insertion(locator.beside(after, (tokens[at - 1]?.end ?? 1) - 1, 'end'), delMarkup(text, change));
  });
}

/** Edits that put removed passages back, as whole rows, items or paragraphs where the newer page allows it. */
export function removedBlocks({ differences, before, after }: Comparison, locator: SourceLocator): Edit[] {
  const changeOf = new Map<Block, number>();
  differences.forEach((difference, change) => {
    if (difference.before && !difference.after) changeOf.set(difference.before.block, change);
  });
  const removedBoxes = new Map<Box, boolean>();
  function isRemoved(child: Box | Block): boolean {
    if (!isBox(child)) return changeOf.has(child) || before.allPassages[child.index]?.index === -1;
    return getOrCreate(removedBoxes, child, () => child.children.every(isRemoved));
  }
  const shown = new Set<Block>();
  function markup(child: Box | Block, attributes = ''): string {
    if (!isBox(child)) {
      const [passage, change] = [before.allPassages[child.index], changeOf.get(child)];
      shown.add(child);
      if (!passage || change === undefined) return '';
      return delMarkup(shownText(passage, tokensOf(passage)).trim() || '[link]', change, attributes);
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

  const body = headOrBody(after.document, 'body');
  return differences.flatMap(({ before: passage, after: kept, previous, next }, change) => {
    if (!passage || kept || shown.has(passage.block)) return [];
    let top: Box | undefined;
    for (
      let box: Box | undefined = passage.block.box;
      box?.parent && box.tag !== 'body' && isRemoved(box);
      box = box.parent
    )
      top = box;
    for (const [neighbours, side] of [
      [previous, 'end'],
      [next, 'start'],
    ] as const) {
      const sibling = top && neighbours && siblingOf(top, ...neighbours);
      if (!top || !sibling || atomicAncestorOf(sibling) || sibling.tagName === 'select') continue;
      const emptied = emptiedCell(top, sibling);
      if (emptied)
        return insertion(
          emptied.contentStart,
          top.children.map((child) => markup(child, isBox(child) ? GONE : '')).join(''),
        );
      return insertion(sibling[side], markup(top, GONE));
    }
    const at = previous
      ? locator.beside(previous[1], previous[1].block.raw.trimEnd().length - 1, 'end')
      : next
        ? locator.beside(next[1], 0, 'start')
        : (body?.contentStart ?? after.source.length);
    if (!passage.block.preformatted || !(previous ?? next)?.[1].block.preformatted)
      return insertion(at, markup(passage.block, LINE));
    // Preformatted text shows its own line breaks, and a block would add another.
    const line = shownText(passage, tokensOf(passage));
    return insertion(at, delMarkup(previous ? `\n${line}` : `${line}\n`, change));
  });
}

const GONE = ' data-sitewake-gone';
const LINE = ' data-sitewake-line';

function elementsIn(node: object): PageElement[] {
  return childrenOf(node as PageElement).filter(isElement);
}

/** The newer page's element for a sibling of the removed box, found from a passage that both pages have. */
function siblingOf(removed: Box, older: Passage, newer: Passage): PageElement | undefined {
  let [olderSide, newerSide]: (Box | undefined)[] = [older.block.box, newer.block.box];
  while (olderSide && newerSide && olderSide.parent !== removed.parent)
    [olderSide, newerSide] = [olderSide.parent, newerSide.parent];
  const fits =
    olderSide && newerSide && olderSide.tag === newerSide.tag && newerSide.parent?.tag === removed.parent?.tag;
  const element = fits ? (newerSide?.node as PageElement) : undefined;
  return element && element.contentStart > element.start ? element : undefined;
}

/** The newer page's cell, if the removed one was only emptied. Inserting another cell would shift the columns. */
function emptiedCell(removed: Box, sibling: PageElement): PageElement | undefined {
  if (removed.parent?.tag !== 'tr' || !sibling.parentNode) return undefined;
  const [olderSide, newerSide] = [elementsIn(removed.parent.node), elementsIn(sibling.parentNode)];
  return olderSide.length === newerSide.length ? newerSide[olderSide.indexOf(removed.node as PageElement)] : undefined;
}
