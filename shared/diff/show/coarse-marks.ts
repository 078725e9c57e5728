import { type Edit, insertion } from '../../html/splice.ts';
import { rangesOf } from '../large/abridge.ts';
import type { Difference } from '../match/word-diff.ts';
import { LINE } from '../read/source-parts.ts';

const TAG_NAME = /<\w+/y;

/** Edits that mark the parts of a large page's coarse changes as wholes: each element, and each run of lines. */
export function coarseMarks(differences: readonly Difference[], kind: 'added' | 'removed'): Edit[] {
  const tag = kind === 'added' ? 'ins' : 'del';
  const edits: Edit[] = [];
  for (const [change, { coarse }] of differences.entries()) {
    if (!coarse) continue;
    const { parts, indexes } = coarse[kind];
    const attributes = ` data-sitewake-mark="${kind}" data-sitewake-change="${change}"`;
    const opening = `<${tag} class="sitewake-${kind}" data-sitewake-change="${change}">`;
    const lines: number[] = [];
    for (const index of indexes) {
      TAG_NAME.lastIndex = parts.starts[index] as number;
      if ((parts.flags[index] as number) & LINE) lines.push(index);
      else if (TAG_NAME.test(parts.source)) edits.push(insertion(TAG_NAME.lastIndex, attributes));
    }
    for (const { start, end } of rangesOf(parts, lines))
      edits.push(insertion(start, opening), insertion(end, `</${tag}>`));
  }
  return edits;
}
