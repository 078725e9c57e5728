import { signal } from '@preact/signals';
import { ArrowLeftRight, HardDriveDownload, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { describeRoute } from '../../../shared/job/describe-job.ts';
import { type JobView, stateOf } from '../../../shared/job/saved-job.ts';
import { count } from '../../../shared/text/format.ts';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import { deleteJob } from '../../jobs/actions.ts';
import { JobButtons, type JobProps, JobStatus, StateBadge } from '../../jobs/job-status.tsx';
import { IconButton } from '../../ui/controls/button.tsx';
import { SearchInput, Select } from '../../ui/controls/field.tsx';
import { describeInterval } from '../../ui/controls/interval-select.tsx';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../ui/hooks/use-show-more.tsx';
import { hrefTo } from '../route.ts';

const SEARCH_FROM = 9;
const FILTERS: Readonly<Record<string, (view: JobView) => boolean>> = {
  All: () => true,
  Running: ({ live }) => live !== undefined,
  'With errors': (view) => ['failed', 'partial'].includes(stateOf(view)),
  Unfinished: (view) => ['stopped', 'interrupted'].includes(stateOf(view)),
  Scheduled: ({ everyMs }) => everyMs > 0,
};

const UNFILTERED = { search: '', show: 'All' };

// These outlast a visit to a job's page, so that the list is as it was left.
const filter = signal(UNFILTERED);
let visited: string | undefined;

/** Clears the search and filter, so that a new job is not hidden. */
export function showAllJobs(): void {
  filter.value = UNFILTERED;
}

function narrow(change: Partial<typeof UNFILTERED>): void {
  filter.value = { ...filter.value, ...change };
}

function filterOptions(jobs: readonly JobView[]): [name: string, label: string][] {
  return Object.entries(FILTERS).map(([name, test]) => [
    name,
    `${name} (${jobs.filter(test).length.toLocaleString('en')})`,
  ]);
}

function JobRow({ view }: JobProps): VNode {
  const Icon = view.job.kind === 'mirror' ? HardDriveDownload : ArrowLeftRight;
  return (
    <li class="job-row">
      <Icon size={18} class="muted" />
      <div class="job-text stack">
        <div class="row">
          <a
            class="title-link clipped"
            href={hrefTo('jobs', view.id)}
            onClick={() => {
              visited = view.id;
            }}
          >
            {view.name}
          </a>
          <StateBadge view={view} />
          {view.everyMs > 0 && <span class="hint">{describeInterval(view.everyMs)}</span>}
        </div>
        <p class="hint clipped" title={describeRoute(view)}>
          {describeRoute(view)}
        </p>
        <JobStatus view={view} />
      </div>
      <div class="row">
        <JobButtons view={view} />
        <IconButton icon={Trash2} label={`Delete ${view.name}`} onClick={() => deleteJob(view)} />
      </div>
    </li>
  );
}

export function JobList({ jobs }: { jobs: readonly JobView[] }): VNode {
  const { search, show } = filter.value;
  const matches = allWordsMatcher(search);
  const found = jobs
    .filter((view) => FILTERS[show]?.(view) && matches(view.name, describeRoute(view)))
    .sort((a, b) => Number(stateOf(b) === 'asking') - Number(stateOf(a) === 'asking'));
  const [shown, more] = useShowMore(found, Math.max(100, found.findIndex(({ id }) => id === visited) + 1));
  const rows = useRowNavigation('.job-row');
  useEffect(() => {
    if (visited) document.querySelector<HTMLElement>(`.job-row a[href$="${visited}"]`)?.focus();
    visited = undefined;
  }, []);
  return (
    <>
      {(jobs.length >= SEARCH_FROM || found.length < jobs.length) && (
        <div class="row job-filter">
          <SearchInput
            label="Search jobs"
            placeholder={`Search ${count(jobs.length, 'job')}`}
            value={search}
            onChange={(search) => narrow({ search })}
          />
          <Select aria-label="Show" value={show} options={filterOptions(jobs)} onChange={(show) => narrow({ show })} />
        </div>
      )}
      {found.length > 0 && (
        <ul ref={rows} class="list" aria-label="Jobs">
          {shown.map((view) => (
            <JobRow key={view.id} view={view} />
          ))}
        </ul>
      )}
      {more}
      {found.length === 0 && <p class="muted">No job matches that.</p>}
    </>
  );
}
