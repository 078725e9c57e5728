import { meaningfulClasses } from '../page/element-state.ts';
import { remembered } from '../remembered.ts';
import { BODY, type Item, ROW_HEADING } from './item.ts';

/** Class names that tell the state or stripe of a record, and not another kind of thing. */
const STATE_CLASS =
  /(?:^|[-_])(?:is|has|new|hot|top|active|current|selected|featured|recommended|popular|highlight(?:ed)?|promo\w*|sponsored|sticky|pinned|(?:un)?read|sale|sold\w*|out|stock|(?:un)?available|open|closed|done|alt\w*|light|dark|[ab])(?:$|[-_])|\d/i;

/**
 * Makes headings of the items that only a class sets apart from the records which they head, such as a day in an
 * agenda. `known` keeps what was made of each class attribute.
 */
export function markLabels(items: readonly Item[], known: Map<string, string[]>): void {
  const first = items[0] as Item;
  if (items.every(({ className }) => className === first.className) || !items.some(({ whole }) => whole)) return;
  const names = items.map(({ className }) => remembered(known, className, namesOf));
  const kinds = names.map(String);
  const labels = new Set<string | undefined>();
  items.forEach((item, index) => {
    const [next, kind] = [items[index + 1], kinds[index]];
    if (!kind || !next?.whole || item.rank !== BODY || item.tag.slice(0, 2) !== next.tag.slice(0, 2)) return;
    if (names[index]?.some((name) => names[index + 1]?.includes(name))) return;
    const isPlain = item.end - item.first === 1 && !/link|picture|logo/.test(item.lead);
    const opens =
      index === 0 && kinds.includes(kind, 1) && (isPlain || (item.lead !== next.lead && item.tag.startsWith('tr')));
    const parts = isPlain && kinds[index - 1] === kinds[index + 1] && !labels.has(kinds[index - 1]);
    if (opens || parts) labels.add(kind);
  });
  items.forEach((item, index) => {
    if (labels.has(kinds[index])) Object.assign(item, { rank: ROW_HEADING, heads: true });
  });
}

function namesOf(className: string): string[] {
  return className ? meaningfulClasses(className).filter((name) => !STATE_CLASS.test(name)) : [];
}
