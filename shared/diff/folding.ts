import { groupBy } from '../group-by.ts';

/** Starts the text that stands for a folded part. It is no character, so no real text has it. */
export const FOLD = '\ufdd0';
export const FOLDS = /\ufdd0(\d+)\ufdd0/g;

const MARKUP =
  /<(?:(\/?)(div|section|article|nav|header|footer|aside|[uod]l|dd|p|pre|table)(?:\s[^<>]*)?>|(!--|script\b|style\b))/gi;
const ENDS: Readonly<Record<string, RegExp>> = { '!--': /-->|$/g, script: /<\/script|$/gi, style: /<\/style|$/gi };
/** Anything shorter saves little, and is often a part of a card that helps to tell it from the others. */
const SHORTEST = { paragraph: 100, box: 400 };
const DEEPEST = 100;

interface Content {
  readonly start: number;
  readonly end: number;
  /** Alike for equal contents, and quick to make. */
  readonly key: string;
}

interface Side {
  readonly source: string;
  readonly contents: readonly Content[];
}

interface Folded {
  readonly sources: readonly string[];
  /** How many folds the two have together. */
  readonly folds: number;
  unfold(html: string): string;
}

/** Two versions of a page, with a short mark for the content of each element that both spell alike. */
export function foldCommonParts(older: string, newer: string): Folded {
  const sides = [sideOf(older), sideOf(newer)] as const;
  const parts: string[] = [];
  const numbers = numberAlike(sides, parts);
  let folds = 0;
  const sources = sides.map(({ source, contents }) => {
    let [folded, done] = ['', 0];
    for (const content of contents) {
      const number = content.start >= done ? numbers.get(content) : undefined;
      if (number === undefined) continue;
      folded += source.slice(done, content.start) + FOLD + number + FOLD;
      done = content.end;
      folds++;
    }
    return folded + source.slice(done);
  });
  return { sources, folds, unfold: (html) => html.replace(FOLDS, (_mark, number) => parts[number] ?? '') };
}

const sideOf = (source: string): Side => ({ source, contents: contentsOf(source) });
const spellingOf = ({ source }: Side, { start, end }: Content): string => source.slice(start, end);

/** Gives the contents that may be folded their places in `parts`. */
function numberAlike([older, newer]: readonly [Side, Side], parts: string[]): Map<Content, number> {
  const numbers = new Map<Content, number>();
  const shifts = new Map<Content, number>();
  const inNewer = new Map(groupBy(newer.contents, ({ key }) => key).map((group) => [group[0].key, group]));
  // What stands as often in one as in the other, wherever that is.
  for (const group of groupBy(older.contents, ({ key }) => key)) {
    const [spelling, twins = []] = [spellingOf(older, group[0]), inNewer.get(group[0].key)];
    const isSame = (side: Side) => (content: Content) => spellingOf(side, content) === spelling;
    if (twins.length !== group.length || !group.every(isSame(older)) || !twins.every(isSame(newer))) continue;
    const number = parts.push(spelling) - 1;
    for (const [index, twin] of twins.entries()) {
      const content = group[index] as Content;
      numbers.set(content, number).set(twin, number);
      shifts.set(content, twin.start - content.start);
    }
  }
  // Of a text that the page repeats and that was edited once, the copies that have stayed in their places.
  const byStart = new Map(newer.contents.map((content) => [content.start, content]));
  let shift = 0;
  for (const content of older.contents) {
    shift = shifts.get(content) ?? shift;
    const twin = byStart.get(content.start + shift);
    if (twin?.key !== content.key || numbers.has(twin) || spellingOf(older, content) !== spellingOf(newer, twin))
      continue;
    const number = parts.push(spellingOf(older, content)) - 1;
    numbers.set(content, number).set(twin, number);
  }
  return numbers;
}

/** The contents of the boxes that the source plainly opens and closes, outer ones first. */
function contentsOf(source: string): Content[] {
  const contents: Content[] = [];
  const open: { tag: string; start: number }[] = [];
  MARKUP.lastIndex = 0;
  for (let found = MARKUP.exec(source); found; found = MARKUP.exec(source)) {
    const skipped = ENDS[found[3]?.toLowerCase() ?? ''];
    if (skipped) {
      skipped.lastIndex = MARKUP.lastIndex;
      MARKUP.lastIndex = skipped.exec(source)?.index ?? source.length;
      continue;
    }
    const [closes, tag, end] = [found[1], (found[2] as string).toLowerCase(), found.index];
    if (open.at(-1)?.tag === 'p' && !(closes && tag === 'p')) open.pop();
    const { tag: opened, start } = open.at(-1) ?? { start: 0 };
    if (!closes) {
      if (open.push({ tag, start: MARKUP.lastIndex }) > DEEPEST) return [];
    } else if (opened === tag) {
      open.pop();
      // Text cannot stand directly in a table.
      if (tag === 'table' || end - start < (tag === 'p' ? SHORTEST.paragraph : SHORTEST.box)) continue;
      const middle = (start + end) >> 1;
      contents.push({ start, end, key: `${end - start} ${source.slice(middle - 30, middle + 30)}` });
    } else if (tag !== 'p') open.length = 0;
  }
  return contents.sort((a, b) => a.start - b.start);
}
