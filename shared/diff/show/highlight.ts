import { type Edit, insertion, splice } from '../../html/splice.ts';
import { withStreamedInPlace } from '../../html/streamed.ts';
import type { PageElement } from '../../html/tree.ts';
import type { HighlightColor } from '../change.ts';
import type { Comparison } from '../compare.ts';
import { headOrBody } from '../read/content.ts';
import { coarseMarks } from './coarse-marks.ts';
import { highlightStyle } from './highlight-style.ts';
import { addedTargets, removedTargets } from './highlight-targets.ts';
import { openPanels, placeholderEdit } from './open-panels.ts';
import { removedBlocks, removedWords } from './removed-markup.ts';
import { atomicAncestorOf, SourceLocator, withAttributes } from './source-locator.ts';

export interface HighlightOptions {
  readonly color?: HighlightColor;
  /** `both` is the newer page with the removed text put back. `before` and `after` mark only that page's own text. */
  readonly side?: 'both' | 'before' | 'after';
}

/** The page as the site wrote it, scripts and all, with the changes marked. Sanitise it before showing it. */
export function highlightPage(
  comparison: Comparison,
  { color = 'blue', side = 'both' }: HighlightOptions = {},
): string {
  const page = side === 'before' ? comparison.before : comparison.after;
  const [tag, kind] = side === 'before' ? ['del', 'removed'] : ['ins', 'added'];
  const locator = new SourceLocator(page.source);
  const [closing, removed, opening]: [Edit[], Edit[][], Edit[]] = [[], [], []];
  /** The nodes of changes, and the neighbours of removed text. */
  const shown = new Set<object>();
  const marked = new Set<PageElement>();
  comparison.differences.forEach((difference, change) => {
    if (side === 'both') removed.push(removedWords(difference, change, locator));
    const { before, after, previous, next } = difference;
    for (const passage of side === 'before' ? [before] : after ? [after] : [previous?.[1], next?.[1]])
      for (const { node } of passage?.block.spans ?? []) shown.add(node);
    for (const { node, range } of side === 'before' ? removedTargets(difference) : addedTargets(difference)) {
      const element = atomicAncestorOf(node) ?? (range ? undefined : (node as PageElement));
      if (element && !marked.has(element)) {
        marked.add(element);
        const attributes = `data-sitewake-mark="${kind}" data-sitewake-change="${change}"`;
        opening.push(placeholderEdit(element, attributes, page) ?? withAttributes(element, attributes));
      }
      for (const { start, end } of range && !element ? locator.ranges(node, range) : []) {
        opening.push(insertion(start, `<${tag} class="sitewake-${kind}" data-sitewake-change="${change}">`));
        closing.push(insertion(end, `</${tag}>`));
      }
    }
  });
  // Each highlighted text node gets a `<data>` wrapper. In a flex or grid container, each highlight would otherwise
  // become a separate item and break up its sentence.
  const texts = locator.texts();
  const starts = new Set(texts.map(({ start }) => start));
  const blocks = side === 'both' ? removedBlocks(comparison, locator) : [];
  const at = headOrBody(page.document, 'head')?.contentEnd ?? 0;
  const style = insertion(at, `<style data-sitewake>${highlightStyle(color)}</style>`);
  // Edits at one offset keep this order.
  const html = splice(page.source, [
    style,
    ...blocks.filter(({ start }) => starts.has(start)),
    ...texts.map(({ start }) => insertion(start, '<data data-sitewake>')),
    ...closing,
    ...removed.flat(),
    ...opening,
    ...coarseMarks(comparison.differences, side === 'before' ? 'removed' : 'added'),
    ...texts.map(({ end }) => insertion(end, '</data>')),
    ...blocks.filter(({ start }) => !starts.has(start)),
    ...openPanels(page, shown),
  ]);
  return withStreamedInPlace(html);
}
