// A selector means parts of the reply. The markup that is generated from those parts is marked, to be found again.
import { select } from '../html/select.ts';
import type { PageDocument, PageElement } from '../html/tree.ts';

/** The attribute for an element that the selectors with these indexes mean. */
export function selectedMark(indexes: readonly number[] = []): string {
  return indexes.length > 0 ? ` data-selectors="${indexes.join(' ')}"` : '';
}

export function selectMarked(
  selectors: readonly string[],
): (document: PageDocument, selector: string) => PageElement[] {
  return (document, selector) => select(document, `[data-selectors~="${selectors.indexOf(selector)}"]`);
}
