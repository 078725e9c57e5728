import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import { isFailing } from '../../../shared/watch/state.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { SearchInput, Select } from '../../ui/controls/field.tsx';

const VIEWS = {
  All: (): boolean => true,
  Failing: ({ watch, state }: WatchRow): boolean => isFailing(watch, state),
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
  const { search, tag } = filter.value;
  const tags = [...new Set([tag, ...rows.flatMap(({ watch }) => watch.tags ?? [])])].filter(Boolean).sort();
  const tagOptions = ['', ...tags].map((tag) => [tag, tag || 'Any tag'] as const);
  return (
    <div class="row filter-bar">
      {(Object.keys(VIEWS) as WatchFilter['view'][]).map((view) => (
        <Button
          key={view}
          label={`${view} ${complete ? rows.filter(VIEWS[view]).length.toLocaleString('en') : ''}`}
          class="quiet"
          aria-pressed={filter.value.view === view}
          onClick={() => narrow({ view })}
        />
      ))}
      <span class="grow" />
      {tags.length > 0 && (
        <Select aria-label="Tag" value={tag} options={tagOptions} onChange={(tag) => narrow({ tag })} />
      )}
      <SearchInput label="Search watches" value={search} onChange={(search) => narrow({ search })} />
    </div>
  );
}
