import { exactNumberOf, type JsonLocation, membersOf, valueAt } from './json-value.ts';

/** What a field in a list stands for: that of the same item wherever it moves, of the same position, or of all items. */
export type ListScope = 'item' | 'position' | 'every';

/** Unique values alone do not tell an identifier from a price, so the name has to agree. The best come first. */
const IDENTIFIERS = [
  /^_?(?:id|uuid|guid)$/i,
  /^(?:sku|isbn|slug|symbol|code|key)$/i,
  /(?:_id|Id)$/,
  /^(?:name|title)$/i,
];

/** The JSONPath for a clicked value. Where items have no identifier, `item` goes by position. */
export function jsonPathTo(root: unknown, location: JsonLocation, scope: ListScope): string {
  const steps = location.map((key, depth) => {
    if (typeof key === 'string') return memberStep(key);
    if (scope === 'every') return '[*]';
    const items = valueAt(root, location.slice(0, depth)) as unknown[];
    return (scope === 'item' && filterFor(items, key, location[depth + 1])) || `[${key}]`;
  });
  return `$${steps.join('')}`;
}

function memberStep(key: string): string {
  return /^[a-z_]\w*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

/** The clicked member cannot identify its item, since its change is what the user waits for. */
function filterFor(items: readonly unknown[], index: number, clicked?: string | number): string | undefined {
  const identifies = ([key, value]: [string | number, unknown]): boolean =>
    key !== clicked &&
    (Number.isSafeInteger(value) || (typeof value === 'string' && exactNumberOf(value) === undefined)) &&
    items.filter((item) => (item as Record<string, unknown> | null)?.[key] === value).length === 1;
  const members = membersOf(items[index]);
  const found = IDENTIFIERS.flatMap((name) => members.filter(([key]) => name.test(String(key)))).find(identifies);
  return found && `[?@${memberStep(String(found[0]))} == ${JSON.stringify(found[1])}]`;
}
