import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { coversPage } from '../../../shared/job/mirror-mode.ts';
import { stateOf } from '../../../shared/job/saved-job.ts';
import { hostErrorCodeOf } from '../../../shared/protocol/message.ts';
import { JobStatus, StateBadge } from '../../jobs/job-status.tsx';
import { openApp } from '../../messages/open-app.ts';
import { jobService } from '../../messages/services.ts';
import { Button } from '../../ui/controls/button.tsx';
import { describeInterval } from '../../ui/controls/interval-select.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { NeedsHost } from '../../ui/needs-host.tsx';
import type { PageProps } from '../current-page.ts';

/** Starts watching the site of the page, or shows the job that does. */
export function WatchSite({ page }: PageProps): VNode {
  // Watching one page needs no host, so a missing one is mentioned only when the site is asked for.
  const jobs = useLoaded(['jobs'], () => jobService.scheduled().catch(() => []));
  const [lacksHost, setLacksHost] = useState(false);
  const view = jobs?.find(({ job, watch }) => watch && coversPage(job, page.url));
  if (view) {
    return (
      <div class="stack">
        <div class="row">
          {stateOf(view) === 'done' ? <span class="badge good">Site watched</span> : <StateBadge view={view} />}
          <span class="grow clipped hint">{describeInterval(view.everyMs)}</span>
          <Button label="What changed" class="quiet" onClick={() => openApp(`jobs/${view.id}`)} />
        </div>
        {stateOf(view) !== 'done' && <JobStatus view={view} />}
      </div>
    );
  }
  const watch = (): Promise<void> =>
    jobService.watchSite(page).catch((error) => {
      if (!hostErrorCodeOf(error)) throw error;
      setLacksHost(true);
    });
  const button = (
    <Button
      label="Watch this whole site"
      class="quiet"
      title="Keeps a copy of the site, and tells you once a day which pages were added, changed or removed"
      onClick={watch}
    />
  );
  return lacksHost ? <NeedsHost what="Watching a whole site">{button}</NeedsHost> : button;
}
