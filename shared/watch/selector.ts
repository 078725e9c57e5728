import { select } from '../html/select.ts';
import { parsePage } from '../html/tree.ts';

/** Gives a valid selector back, and throws for any other. */
export function checkSelector(selector: string): string {
  select(parsePage(''), selector);
  return selector;
}
