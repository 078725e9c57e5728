// Tells text that appeared or disappeared from text whose panel was only opened or closed.
import { panelsLeftOut } from '../../blocks/panel-state.ts';
import type { Change } from '../change.ts';
import type { PageContent } from '../read/content.ts';
import type { Passage } from '../read/passage.ts';
import type { Alignment } from './align.ts';

/** Splits off as minor what a panel holds that is open in one version, and left out of the other for being closed. */
export function withoutOpenedPanels(
  alignments: Alignment[],
  older: PageContent,
  newer: PageContent,
): { alignments: Alignment[]; minor: Change[] } {
  const minor: Change[] = [];
  if (alignments.length === 0) return { alignments, minor };
  const [wasClosed, wasOpened] = [isLeftOutOf(older, newer), isLeftOutOf(newer, older)];
  const kept = alignments.flatMap((alignment): Alignment | [] => {
    const { before, after } = alignment;
    const [closed, opened] = [before && wasClosed(before), after && wasOpened(after)];
    if (before && closed) minor.push({ kind: 'removed', before: before.text });
    if (after && opened) minor.push({ kind: 'added', after: after.text });
    if (!closed && !opened) return alignment;
    return before && !closed ? { before } : after && !opened ? { after } : [];
  });
  return { alignments: withoutHiddenTwins(kept), minor };
}

function isLeftOutOf({ reach }: PageContent, other: PageContent): (passage: Passage) => boolean {
  let panels: ReadonlySet<object> | undefined;
  return ({ block }) => {
    panels ??= panelsLeftOut(reach, other.reach);
    let node = panels.size > 0 ? block.spans[0]?.node : undefined;
    while (node && !panels.has(node)) node = reach.reader.parent(node);
    return node !== undefined;
  };
}

/** Text that the page revealed is new, and its hidden version is not also removed. The same holds in reverse. */
function withoutHiddenTwins(alignments: Alignment[]): Alignment[] {
  if (!alignments.some(({ before, after }) => (before ?? after)?.block.withheld)) return alignments;
  const shownKeys = (side: 'before' | 'after'): Set<string> =>
    new Set(alignments.flatMap(({ [side]: passage }) => (passage && !passage.block.withheld ? passage.key : [])));
  const [wasShown, isShown] = [shownKeys('before'), shownKeys('after')];
  return alignments.filter(({ before, after }) => {
    const passage = before && after ? undefined : (before ?? after);
    return !passage?.block.withheld || !(before ? isShown : wasShown).has(passage.key);
  });
}
