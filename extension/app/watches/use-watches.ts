import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Announcement, onAnnounce } from '../../storage/announce.ts';
import { database } from '../../storage/database.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { WATCHES } from '../../storage/watch/histories.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';

const FIRST_ROWS = 12;

async function inOrder(most?: number): Promise<WatchRow[]> {
  return (await database()).getAllFromIndex('watches', 'order', null, most);
}

/** `rows` with those of `ids` read again. The others stay the same objects, so they are not drawn again. */
async function refreshed(rows: readonly WatchRow[], ids: ReadonlySet<string>): Promise<WatchRow[]> {
  const { store } = (await database()).transaction('watches');
  const fresh = await Promise.all([...ids].map((id) => store.get(id)));
  return [...rows.filter(({ id }) => !ids.has(id)), ...fresh.filter((row) => row !== undefined)].sort((a, b) =>
    a.order < b.order || (a.order === b.order && a.id < b.id) ? -1 : 1,
  );
}

/**
 * Loads the first rows at once and the rest after them, since thousands take a moment. Later it reloads only changed
 * rows.
 */
export function useWatches(): { rows: WatchRow[]; complete: boolean } {
  const known = useRef<{ rows?: WatchRow[]; stale?: string[] }>({}).current;
  useLayoutEffect(() => {
    const gone = new AbortController();
    const note = ({ ids }: Announcement): void => {
      known.stale = ids && known.stale?.concat(ids);
    };
    onAnnounce(WATCHES, note, gone.signal);
    return () => gone.abort();
  }, []);
  async function load(): Promise<WatchRow[]> {
    if (!known.rows) await afterPaint();
    const { rows, stale } = known;
    known.stale = [];
    known.rows = await (rows && stale ? refreshed(rows, new Set(stale)) : inOrder());
    return known.rows;
  }
  const first = useLoaded([], () => inOrder(FIRST_ROWS));
  const all = useLoaded([WATCHES], async () => first && load(), [first]);
  return {
    rows: all ?? first ?? [],
    complete: all !== undefined || (first !== undefined && first.length < FIRST_ROWS),
  };
}

function afterPaint(): Promise<unknown> {
  return new Promise((done) => {
    // The first frame may come before the rows are rendered, and a hidden tab has none.
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done)));
    setTimeout(done, 200);
  });
}
