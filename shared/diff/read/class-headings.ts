import { meaningfulClasses } from '../../blocks/element-state.ts';
import { getOrCreate } from '../../get-or-create.ts';
import { BODY_RANK, ROW_HEADING_RANK, type StructureNode } from './structure-node.ts';

/** Class names that give a record's state or zebra stripe. They do not make it a different kind of node. */
const STATE_CLASS =
  /(?:^|[-_])(?:is|has|new|hot|top|active|current|selected|featured|recommended|popular|highlight(?:ed)?|promo\w*|sponsored|sticky|pinned|(?:un)?read|sale|sold\w*|out|stock|(?:un)?available|open|closed|done|alt\w*|light|dark|[ab])(?:$|[-_])|\d/i;

/** Marks the headings that only a class name sets apart from the records below, such as the days in an agenda. */
export function markClassHeadings(nodes: readonly StructureNode[], cache: Map<string, string[]>): void {
  const first = nodes[0] as StructureNode;
  if (nodes.every(({ className }) => className === first.className) || !nodes.some(({ isRecord }) => isRecord)) return;
  const names = nodes.map(({ className }) => getOrCreate(cache, className, namesOf));
  const kinds = names.map(String);
  const headingKinds = new Set<string | undefined>();
  nodes.forEach((node, index) => {
    const [next, kind] = [nodes[index + 1], kinds[index]];
    if (!kind || !next?.isRecord || node.rank !== BODY_RANK || node.tag.slice(0, 2) !== next.tag.slice(0, 2)) return;
    if (names[index]?.some((name) => names[index + 1]?.includes(name))) return;
    const isPlain = node.end - node.first === 1 && !/link|picture|logo/.test(node.leadingKind);
    const startsList =
      index === 0 &&
      kinds.includes(kind, 1) &&
      (isPlain || (node.leadingKind !== next.leadingKind && node.tag.startsWith('tr')));
    const splitsList = isPlain && kinds[index - 1] === kinds[index + 1] && !headingKinds.has(kinds[index - 1]);
    if (startsList || splitsList) headingKinds.add(kind);
  });
  nodes.forEach((node, index) => {
    if (headingKinds.has(kinds[index])) Object.assign(node, { rank: ROW_HEADING_RANK, isHeading: true });
  });
}

function namesOf(className: string): string[] {
  return className ? meaningfulClasses(className).filter((name) => !STATE_CLASS.test(name)) : [];
}
