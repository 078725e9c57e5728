import { getOrCreate } from '../get-or-create.ts';
import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, numberHtml, type ReplyBody, type Selection } from './format.ts';
import { exactNumberOf, parseJson, writtenNumberOf } from './json-value.ts';
import { selectedMark, selectMarked } from './selected-marks.ts';

/** The selectors that match a value, and the same for its members. */
interface SelectedBy {
  readonly indexes: number[];
  readonly members: Map<string | number, SelectedBy>;
}

const newMarks = (): SelectedBy => ({ indexes: [], members: new Map() });

/** Keys become list items, whose order does not count, and arrays numbered lists, whose order does. */
export function convert({ text }: ReplyBody, { selectors, inJson }: Selection): Conversion | undefined {
  const root = parseJson(text);
  if (root === undefined) return undefined;
  const marks = newMarks();
  for (const [index, selector] of selectors.entries()) {
    for (const location of inJson(root, selector)) {
      location.reduce((at: SelectedBy, key) => getOrCreate(at.members, key, newMarks), marks).indexes.push(index);
    }
  }
  try {
    const page = generatedPage(`<div class="data"${selectedMark(marks.indexes)}>${render(root, '', marks)}</div>`);
    return selectors.length > 0 ? { ...page, select: selectMarked(selectors) } : page;
  } catch {
    // What nests too deep for the stack is compared as text.
    return undefined;
  }
}

function render(value: unknown, path: string, marks?: SelectedBy): string {
  const isArray = Array.isArray(value);
  const keys = typeof value === 'object' && value && !isArray ? Object.keys(value) : [];
  if ((isArray ? value : keys).length === 0) return (path && `${escapeHtml(path)}: `) + leafHtml(value);
  const item = (member: unknown, memberPath: string, own?: SelectedBy): string =>
    `<li${selectedMark(own?.indexes)}>${render(member, memberPath, own)}</li>`;
  if (isArray) return `<ol>${value.map((each, index) => item(each, path, marks?.members.get(index))).join('')}</ol>`;
  const items = keys.map((key) =>
    item((value as Record<string, unknown>)[key], path ? `${path}.${key}` : key, marks?.members.get(key)),
  );
  return `<ul>${items.join('')}</ul>`;
}

function leafHtml(value: unknown): string {
  const written = writtenNumberOf(value);
  return written ? numberHtml(written, exactNumberOf(value) ?? written) : escapeHtml(JSON.stringify(value));
}
