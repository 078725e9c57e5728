import { remembered } from '../remembered.ts';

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

interface Folded {
  readonly sources: readonly string[];
  /** How many folds the two have together. */
  readonly folds: number;
  unfold(html: string): string;
}

/** Two versions of a page, with a short mark for the content of each element that both spell alike. */
export function foldCommonParts(older: string, newer: string): Folded {
  const sides = [older, newer].map((source) => ({ source, contents: contentsOf(source) }));
  const surplus = new Map<string, number>();
  sides.forEach(({ contents }, side) => {
    for (const { key } of contents) surplus.set(key, (surplus.get(key) ?? 0) + (side ? 1 : -1));
  });
  const spellings = new Map(sides[1]?.contents.map(({ key, start, end }) => [key, newer.slice(start, end)]));
  // Only what is the same in full, everywhere that its key is found.
  for (const { source, contents } of sides) {
    for (const { key, start, end } of contents) {
      if (surplus.get(key) !== 0 || spellings.get(key) !== source.slice(start, end)) spellings.delete(key);
    }
  }
  const numbers = new Map<string, number>();
  const parts: string[] = [];
  let folds = 0;
  const sources = sides.map(({ source, contents }) => {
    let [folded, done] = ['', 0];
    for (const { key, start, end } of contents) {
      const spelling = start >= done && spellings.get(key);
      if (!spelling) continue;
      folded += source.slice(done, start) + FOLD + remembered(numbers, key, () => parts.push(spelling) - 1) + FOLD;
      done = end;
      folds++;
    }
    return folded + source.slice(done);
  });
  return { sources, folds, unfold: (html) => html.replace(FOLDS, (_mark, number) => parts[number] ?? '') };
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
