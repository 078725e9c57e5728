import { database } from '../../storage/database.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { WATCHES } from '../../storage/watch/histories.ts';
import { useLoaded } from '../../ui/use-loaded.ts';

const SCREENFUL = 12;

async function inOrder(most?: number): Promise<WatchRow[]> {
  return (await database()).getAllFromIndex('watches', 'order', null, most);
}

/** The first screenful comes ahead of the rest, which takes a moment when there are thousands. */
export function useWatches(): { rows: WatchRow[]; complete: boolean } {
  const first = useLoaded([], () => inOrder(SCREENFUL));
  const all = useLoaded([WATCHES], async () => first && afterPaint().then(() => inOrder()), [first]);
  return { rows: all ?? first ?? [], complete: all !== undefined || (first !== undefined && first.length < SCREENFUL) };
}

function afterPaint(): Promise<unknown> {
  return new Promise((done) => {
    // The first frame may come before the rows are rendered, and a hidden tab has none.
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)));
    setTimeout(done, 200);
  });
}

export const VIEWS = {
  All: (): boolean => true,
  Failing: ({ watch, state }: WatchRow): boolean => !watch.paused && state.failure !== undefined,
  Paused: ({ watch }: WatchRow): boolean => watch.paused === true,
};

export interface Filter {
  readonly search: string;
  readonly view: keyof typeof VIEWS;
  readonly tag: string;
}

export function filtered(rows: readonly WatchRow[], { search, view, tag }: Filter): WatchRow[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter((row) => {
    const { name, url, tags = [] } = row.watch;
    if (!VIEWS[view](row) || (tag && !tags.includes(tag))) return false;
    const text = words.length > 0 ? `${name} ${url} #${tags.join(' #')}`.toLowerCase() : '';
    return words.every((word) => text.includes(word));
  });
}
