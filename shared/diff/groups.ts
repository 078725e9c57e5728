import { mixHash } from '../text/hash.ts';
import { BODY, type Group, type Item } from './item.ts';

/** Kinds of item that are records even when alone, or unlike their neighbours. */
export const SURE_RECORD = /^(?:li|tr\d+|option|article|section\d)$/;
export const ROW_CLASS = /(?:^|\s)row(?:\s|$)/;

/** One item of several, with the lists that they make. */
export function joined(items: readonly Item[], ordered: boolean): Item {
  const groups: Group[] = [];
  let hash = 0;
  let looseHash = 0;
  for (let index = 0; index < items.length; ) {
    const start = index;
    const item = items[index++] as Item;
    while (index < items.length && areAlike(items[index - 1] as Item, items[index] as Item)) index++;
    if (index - start > 1 || (item.whole && SURE_RECORD.test(item.tag))) {
      const group = groupOf(items.slice(start, index), ordered);
      groups.push(group);
      let sum = 0;
      group.records.forEach((record, place) => {
        const part = group.parts?.[place] ?? 0;
        hash = mixHash(hash + part, record.hash);
        sum = (ordered ? mixHash(sum, record.looseHash) : sum + mixHash(1 + part, record.looseHash)) | 0;
      });
      looseHash = mixHash(looseHash, sum);
    } else {
      for (const group of item.groups) groups.push(group);
      hash = mixHash(hash, item.hash);
      looseHash = mixHash(looseHash, item.looseHash);
    }
  }
  const { first = 0, lead = '', rank = BODY, parted = false } = items[0] ?? {};
  const end = items.at(-1)?.end ?? 0;
  // biome-ignore format: one line of plain fields
  return { first, end, hash, looseHash, groups, tag: '', className: '', lead, rank, heads: false, whole: false, isValue: false, parted };
}

function areAlike(a: Item, b: Item): boolean {
  if (a.tag !== b.tag || !a.whole || !b.whole) return false;
  if (a.lead === b.lead || SURE_RECORD.test(a.tag)) return true;
  if (a.className === b.className && a.end - a.first > 1 && b.end - b.first > 1) return true;
  const names = a.className.split(/\s+/);
  return b.className.split(/\s+/).some((name) => name !== '' && names.includes(name));
}

function groupOf(run: readonly Item[], ordered: boolean): Group {
  if (run.every(isGridRow)) return { records: run.flatMap(recordsOf), ordered };
  const dividers = run.reduce((sum, { parted }, place) => sum + Number(parted && place > 0), 0);
  // A rule between every two records is only their edge.
  if (dividers === 0 || dividers === run.length - 1) return { records: run, ordered };
  let part = 0;
  return { records: run, ordered, parts: run.map(({ parted }, place) => (parted && place > 0 ? ++part : part)) };
}

/** The records of an item that is one plain list and nothing else. */
function recordsOf({ groups, first, end }: Item): readonly Item[] {
  const [group] = groups;
  const isAll = group?.records[0]?.first === first && group.records.at(-1)?.end === end;
  return isAll && !group.ordered && !group.parts ? group.records : [];
}

/** A layout's row of cards. The cards are the records, and may change rows. */
function isGridRow(item: Item): boolean {
  const isTableRow = item.tag.startsWith('tr');
  const records = isTableRow || ROW_CLASS.test(item.className) ? recordsOf(item) : [];
  return (
    records.length > 0 && records.every(({ lead, first, end }) => lead === 'logo' || (end - first > 1 && !isTableRow))
  );
}
