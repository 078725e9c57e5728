import { CELL_TAG, type PageIndex, pathToRoot, subtreeOf, type TagNode, textOf } from '../page/page-index.ts';

const NAMES_BY_TEXT: readonly (readonly [string, RegExp])[] = [
  ['price', /^\D{0,4}[$€£¥₹]\s?[\d.,]+$|^[\d.,\s]+(?:[$€£¥₹]|kr|zł|CHF|USD|EUR)$/],
  [
    'date',
    /^(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{0,9}|(?:\d\d? \p{L}{3,9}\.?|\p{L}{3,9}\.? \d\d?,?) \d{4}|\d+ \p{L}+ ago)$/u,
  ],
];
const NAMES_BY_CLASS = /author|date|price|score|summary|category|location|company|version|rating|comments|source/i;

/** A heading often leaves out the year or the day, as in "Monday 5 May". */
const PART_OF_DATE =
  /\b(?:(?:19|20)\d\d|(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow)\b|\b\d\d?(?:st|nd|rd|th|\.)? \p{L}{3,9}\.?$|^\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?$/iu;
const DATE_LENGTH = 32;

export function isDate(page: PageIndex, node: TagNode): boolean {
  const words = textOf(page, node);
  return nameOf(page, node, false) === 'date' || (words.length <= DATE_LENGTH && PART_OF_DATE.test(words));
}

export function groupNameOf(page: PageIndex, heading: TagNode): string {
  return isDate(page, heading) ? 'date' : 'group';
}

export function nameOf(page: PageIndex, node: TagNode, hasTitle: boolean): string {
  const words = textOf(page, node);
  const byText = node.tag === 'time' ? 'date' : NAMES_BY_TEXT.find(([, form]) => form.test(words))?.[0];
  if (!hasTitle) return byText ?? 'title';
  const ancestors = pathToRoot(node).slice(0, 3);
  const cell = ancestors.find(({ tag }) => CELL_TAG.test(tag));
  const table = pathToRoot(cell).find(({ tag }) => tag === 'table');
  const header = cell && table && subtreeOf(table).find(({ tag, index }) => tag === 'th' && index === cell.index);
  const byHeader = header?.parent !== cell?.parent && header && /[a-z]{2,}/i.exec(textOf(page, header))?.[0];
  const byClass = NAMES_BY_CLASS.exec(
    ancestors
      .slice(0, 2)
      .flatMap(({ features }) => features)
      .join(' '),
  )?.[0];
  const name = byHeader || byClass || byText || (words.length > 40 || /^(?:p|dd)$/.test(node.tag) ? 'summary' : 'text');
  return name.toLowerCase().replace(/^url$/, 'address');
}
