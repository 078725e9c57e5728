import type { VNode } from 'preact';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { filter, VIEWS, type WatchFilter } from './filter.ts';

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
