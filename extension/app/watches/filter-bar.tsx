import type { VNode } from 'preact';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { type Filter, VIEWS } from './use-watches.ts';

interface FilterBarProps {
  readonly rows: readonly WatchRow[];
  readonly complete: boolean;
  readonly filter: Filter;
  onChange(filter: Filter): void;
}

export function FilterBar({ rows, complete, filter, onChange }: FilterBarProps): VNode {
  const tags = [...new Set([filter.tag, ...rows.flatMap(({ watch }) => watch.tags ?? [])])].filter(Boolean).sort();
  return (
    <div class="row filter-bar">
      {(Object.keys(VIEWS) as Filter['view'][]).map((view) => (
        <button
          key={view}
          type="button"
          class="quiet"
          aria-pressed={filter.view === view}
          onClick={() => onChange({ ...filter, view })}
        >
          {view} {complete && rows.filter(VIEWS[view]).length}
        </button>
      ))}
      <span class="grow" />
      {tags.length > 0 && (
        <select
          aria-label="Tag"
          value={filter.tag}
          onChange={(event) => onChange({ ...filter, tag: event.currentTarget.value })}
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
        value={filter.search}
        onInput={(event) => onChange({ ...filter, search: event.currentTarget.value })}
      />
    </div>
  );
}
