import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { GUESSED_REASONS, SKIP_REASONS } from '../../../shared/crawl/visit.ts';
import type { RunItems } from '../../../shared/job/run-items.ts';
import type { JobView } from '../../../shared/job/saved-job.ts';
import { changeJobs } from '../../jobs/actions.ts';
import { type GroupedItem, ItemGroups } from './item-groups.tsx';

const LISTS = [
  ['failed', 'Errors', 'bad'],
  ['conflicts', 'Conflicts', 'warn'],
  ['skipped', 'Left out', ''],
] as const;

const GUESSES: readonly string[] = GUESSED_REASONS.map((reason) => SKIP_REASONS[reason]);

/** The link is fetched by the next run, not at once, so that including a "Delete" link by mistake can be undone. */
function choiceFor(view: JobView | undefined, url: string): GroupedItem['action'] {
  if (view?.job.kind !== 'mirror' || view.asSeen) return undefined;
  const { id, name, everyMs, job } = view;
  const others = job.follow?.filter((each) => each !== url) ?? [];
  const save = (follow: string[]): Promise<unknown> =>
    changeJobs('jobs.save', { id, name, everyMs, job: { ...job, follow } });
  return job.follow?.includes(url)
    ? { label: 'Leave out', run: () => save(others) }
    : { label: 'Include', run: () => save([...others, url]) };
}

/** With `view`, the links that a mirror left out for their wording can be included. */
export function Problems({ view, items }: { view?: JobView; items: RunItems }): VNode {
  const lists = useMemo(() => {
    const follow = (view?.job.kind === 'mirror' && view.job.follow) || [];
    const problems = LISTS.map(([key, title, tone]) => ({
      title,
      total: items[key].total,
      items: items[key].first.map(({ item, reason, from }) => ({
        heading: reason.replace(/^./, (letter) => letter.toUpperCase()),
        name: item,
        detail: from && `from ${from}`,
        tone,
        action: GUESSES.includes(reason) ? choiceFor(view, item) : undefined,
      })),
    }));
    const heading = 'Each update fetches these with your login';
    // A row stays in its place until the next run, so that a double click cannot include the row below.
    const listed = new Set(items.skipped.first.map(({ item }) => item));
    const included = follow
      .filter((url) => !listed.has(url))
      .map((url) => ({ heading, name: url, action: choiceFor(view, url) }));
    return [...problems, { title: 'Included', total: included.length, items: included }];
  }, [items, view]);
  return (
    <>
      {lists.map((list) => (
        <ItemGroups key={list.title} {...list} />
      ))}
    </>
  );
}
