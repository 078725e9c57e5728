import { select } from '../html/select.ts';
import { parsePage } from '../html/tree.ts';

/** Returns the selector, or throws if it is invalid. */
export function checkSelector(selector: string): string {
  select(parsePage(''), selector);
  return selector;
}
