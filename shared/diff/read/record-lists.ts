import { mixHash } from '../../hash.ts';
import { BODY_RANK, type RecordList, type StructureNode } from './structure-node.ts';

/** Tags that make a record even when it is alone or differs from its siblings. */
export const ALWAYS_RECORD = /^(?:li|tr\d+|option|article|section\d)$/;
export const ROW_CLASS = /(?:^|\s)row(?:\s|$)/;

/** Joins sibling nodes into one node. Each run of similar siblings becomes a list of records. */
export function joinNodes(nodes: readonly StructureNode[], ordered: boolean): StructureNode {
  const lists: RecordList[] = [];
  let hash = 0;
  let unorderedHash = 0;
  for (let index = 0; index < nodes.length; ) {
    const start = index;
    const node = nodes[index++] as StructureNode;
    while (index < nodes.length && areSameKind(nodes[index - 1] as StructureNode, nodes[index] as StructureNode))
      index++;
    if (index - start > 1 || (node.isRecord && ALWAYS_RECORD.test(node.tag))) {
      const list = listOf(nodes.slice(start, index), ordered);
      lists.push(list);
      let sum = 0;
      list.records.forEach((record, index) => {
        const partition = list.partitions?.[index] ?? 0;
        hash = mixHash(hash + partition, record.hash);
        sum = (ordered ? mixHash(sum, record.unorderedHash) : sum + mixHash(1 + partition, record.unorderedHash)) | 0;
      });
      unorderedHash = mixHash(unorderedHash, sum);
    } else {
      for (const list of node.lists) lists.push(list);
      hash = mixHash(hash, node.hash);
      unorderedHash = mixHash(unorderedHash, node.unorderedHash);
    }
  }
  const { first = 0, leadingKind = '', rank = BODY_RANK, afterDivider = false } = nodes[0] ?? {};
  const end = nodes.at(-1)?.end ?? 0;
  // biome-ignore format: one line of plain fields
  return { first, end, hash, unorderedHash, lists, tag: '', className: '', leadingKind, rank, isHeading: false, isRecord: false, isValue: false, afterDivider };
}

function areSameKind(a: StructureNode, b: StructureNode): boolean {
  if (a.tag !== b.tag || !a.isRecord || !b.isRecord) return false;
  if (a.leadingKind === b.leadingKind || ALWAYS_RECORD.test(a.tag)) return true;
  if (a.className === b.className && a.end - a.first > 1 && b.end - b.first > 1) return true;
  const names = a.className.split(/\s+/);
  return b.className.split(/\s+/).some((name) => name !== '' && names.includes(name));
}

function listOf(run: readonly StructureNode[], ordered: boolean): RecordList {
  if (run.every(isGridRow)) return { records: run.flatMap(recordsOf), ordered };
  const dividers = run.reduce((sum, { afterDivider }, index) => sum + Number(afterDivider && index > 0), 0);
  // A divider between every two records is decoration, and does not partition the list.
  if (dividers === 0 || dividers === run.length - 1) return { records: run, ordered };
  let partition = 0;
  return {
    records: run,
    ordered,
    partitions: run.map(({ afterDivider }, index) => (afterDivider && index > 0 ? ++partition : partition)),
  };
}

/** The records of a node that consists of exactly one unordered list. Empty for any other node. */
function recordsOf({ lists, first, end }: StructureNode): readonly StructureNode[] {
  const [list] = lists;
  const coversNode = list?.records[0]?.first === first && list.records.at(-1)?.end === end;
  return coversNode && !list.ordered && !list.partitions ? list.records : [];
}

/** Whether the node is a row of cards in a grid layout. The cards are then the records, since they may change rows. */
function isGridRow(node: StructureNode): boolean {
  const isTableRow = node.tag.startsWith('tr');
  const records = isTableRow || ROW_CLASS.test(node.className) ? recordsOf(node) : [];
  return (
    records.length > 0 &&
    records.every(({ leadingKind, first, end }) => leadingKind === 'logo' || (end - first > 1 && !isTableRow))
  );
}
