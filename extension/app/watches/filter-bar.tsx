import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';

const VIEWS = {
  All: (): boolean => true,
  Failing: ({ watch, state }: WatchRow): boolean => !watch.paused && state.failure !== undefined,
  Paused: ({ watch }: WatchRow): boolean => watch.paused === true,
};

interface WatchFilter {
  readonly search: string;
  readonly view: keyof typeof VIEWS;
  readonly tag: string;
}

/** Outside any component, so that it is still set when the user comes back from a change. */
export const filter = signal<WatchFilter>({ search: '', view: 'All', tag: '' });

export function filtered(rows: readonly WatchRow[], { search, view, tag }: WatchFilter): WatchRow[] {
  const matches = allWordsMatcher(search);
  return rows.filter((row) => {
    const { name, url, tags = [] } = row.watch;
    if (!VIEWS[view](row) || (tag && !tags.includes(tag))) return false;
    return !search || matches(name, url, ...tags.map((each) => `#${each}`));
  });
}

function narrow(change: Partial<WatchFilter>): void {
  filter.value = { ...filter.value, ...change };
}

export function FilterBar({ rows, complete }: { rows: readonly WatchRow[]; complete: boolean }): VNode {
  const tags = [...new Set([filter.value.tag, ...rows.flatMap(({ watch }) => watch.tags ?? [])])]
    .filter(Boolean)
    .sort();
  return (
    <div class="row filter-bar">
      {(Object.keys(VIEWS) as WatchFilter['view'][]).map((view) => (
        <button
          key={view}
          type="button"
          class="quiet"
          aria-pressed={filter.value.view === view}
          onClick={() => narrow({ view })}
        >
          {view} {complete && rows.filter(VIEWS[view]).length.toLocaleString('en')}
        </button>
      ))}
      <span class="grow" />
      {tags.length > 0 && (
        <select
          aria-label="Tag"
          value={filter.value.tag}
          onChange={(event) => narrow({ tag: event.currentTarget.value })}
        >
          <option value="">Any tag</option>
          {tags.map((tag) => (
            <option key={tag}>{tag}</option>
          ))}
        </select>
      )}
      <input
        type="search"
        aria-label="Search watches"
        placeholder="Search"
        value={filter.value.search}
        onInput={(event) => narrow({ search: event.currentTarget.value })}
      />
    </div>
  );
}
