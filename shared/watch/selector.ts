import { select } from '../page/select.ts';
import { parsePage } from '../page/tree.ts';

/** Gives a valid selector back, and throws for any other. */
export function checkSelector(selector: string): string {
  select(parsePage(''), selector);
  return selector;
}
