import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { headingOf, type ShownStory } from '../../../shared/pluck/output/shown-stories.ts';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import type { StoredTarget } from '../../storage/pluck/plucks.ts';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { KeyHint } from '../../ui/key-hint.tsx';
import { hrefTo } from '../route.ts';
import { Column } from './column.tsx';
import { useOrdering } from './use-ordering.ts';

/** The columns start over after so many targets, or the top of a long page would show the 1st, 68th and 135th. */
const TARGETS_PER_BAND = 12;

interface ColumnsProps {
  readonly columns: readonly { readonly pluck: StoredTarget; readonly stories: readonly ShownStory[] }[];
  readonly busy: readonly string[];
  readonly query: string;
  /** The id of the target to go to. */
  readonly scrollToId?: string;
}

/** A search shows the targets whose heading holds its words, and of the others the items that do. */
export function Columns({ columns, busy, query, scrollToId }: ColumnsProps): VNode {
  const ordering = useOrdering();
  const list = useRowNavigation('.daily-column > :is(header, .notice, button), .stories > li', {
    group: '.daily-column',
  });
  useEffect(() => {
    const column = scrollToId && document.querySelector(`.daily-column[data-id="${CSS.escape(scrollToId)}"]`);
    if (!column) return;
    column.querySelector('a')?.focus({ preventScroll: true });
    column.scrollIntoView({ block: 'nearest' });
    location.replace(hrefTo('daily'));
  }, [scrollToId]);
  const matchesQuery = allWordsMatcher(query);
  const shown = columns.flatMap(({ pluck, stories: all }) => {
    if (matchesQuery(headingOf(pluck.target))) return { pluck, stories: all };
    const stories = all.filter(({ headline, summary, facts }) => matchesQuery(headline, summary, ...facts));
    return stories.length > 0 ? { pluck, stories } : [];
  });
  return (
    <>
      {shown.length === 0 && query && <p class="muted">No heading or item holds those words.</p>}
      <KeyHint>↑ ↓ items · ← → pages · Alt+↑ ↓ moves a page</KeyHint>
      <div ref={list} class="daily-columns" style={{ columnCount: Math.max(2, columns.length) }}>
        {shown.flatMap(({ pluck, stories }, place) => [
          ...(place > 0 && place % TARGETS_PER_BAND === 0 ? [<hr key={`before ${place}`} />] : []),
          <Column key={pluck.id} pluck={pluck} stories={stories} busy={busy.includes(pluck.id)} ordering={ordering} />,
        ])}
      </div>
    </>
  );
}
