import { signal } from '@preact/signals';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';

export const VIEWS = {
  All: (): boolean => true,
  Failing: ({ watch, state }: WatchRow): boolean => !watch.paused && state.failure !== undefined,
  Paused: ({ watch }: WatchRow): boolean => watch.paused === true,
};

export interface WatchFilter {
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
