import './copy.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CHANGE_KINDS, describeChanges, headingOf, type PageChange } from '../../../../shared/job/site-changes.ts';
import { withoutScheme } from '../../../../shared/net/address.ts';
import type { JobProps } from '../../../jobs/job-status.tsx';
import { askHost } from '../../../messages/host.ts';
import { Select } from '../../../ui/controls/field.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';
import { Time } from '../../../ui/time.tsx';
import { CopyLink } from './copy-link.tsx';
import { SiteWatchFields } from './site-watch-fields.tsx';

const PAGE_SIZE = 8;

function ChangedPages({ id, title, pages }: { id: string; title: string; pages: readonly PageChange[] }): VNode | null {
  const [shown, more] = useShowMore(pages, PAGE_SIZE);
  if (pages.length === 0) return null;
  return (
    <div class="job-groups">
      <h3>
        {title} <span class="muted">{pages.length.toLocaleString('en')}</span>
      </h3>
      <ul class="bare-list copy-list" aria-label={title}>
        {shown.map((page) => (
          <li key={page.highlighted ?? page.url}>
            <CopyLink
              id={id}
              path={page.highlighted ?? page.path}
              title={headingOf(page)}
              detail={`${page.alsoOn ? 'such as ' : ''}${withoutScheme(page.url)}`}
            />
            {page.summary && <p>{page.summary}</p>}
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

/** What the updates of a mirror have found, and who is told. */
export function ChangesSection({ view }: JobProps): VNode {
  const { id, lastRun } = view;
  const found = useLoaded([], () => askHost('copy.changes', { id }), [lastRun?.endedAt]);
  const [older, setOlder] = useState<typeof found>();
  const times = found?.times ?? [];
  const { changes } = (older?.times[0] === times[0] ? older : undefined) ?? found ?? {};
  const show = (at: number): Promise<void> => askHost('copy.changes', { id, at }).then(setOlder);
  const dateOf = (time: number): string =>
    new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <section class="card stack" aria-label="What changed">
      <div class="row copy-heading">
        <h2 class="grow">What changed</h2>
        {changes && times.length > 1 && (
          <Select
            aria-label="Update"
            value={changes.at}
            options={times.map((time) => [time, dateOf(time)])}
            onChange={show}
          />
        )}
      </div>
      {found && !changes && (
        <p class="muted">Nothing so far. The pages that an update adds, changes or removes are listed here.</p>
      )}
      {changes && (
        <>
          <p>
            {describeChanges(changes)}{' '}
            <span class="muted">
              · <Time at={changes.at} />
            </span>
          </p>
          {CHANGE_KINDS.map(([kind, title]) => (
            <ChangedPages key={`${kind} ${changes.at}`} id={id} title={title} pages={changes[kind]} />
          ))}
        </>
      )}
      <SiteWatchFields view={view} />
    </section>
  );
}
