import './mirror.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { BrowserMirror } from '../../../shared/job/browser-job.ts';
import {
  describeLimits,
  describeScope,
  hasLevels,
  isSameCopy,
  jobFor,
  MIRROR_MODES,
  type MirrorMode,
} from '../../../shared/job/mirror-mode.ts';
import type { JobView } from '../../../shared/job/saved-job.ts';
import { JobButtons, type JobProps, JobStatus, StateBadge } from '../../jobs/job-status.tsx';
import { LevelSelect } from '../../jobs/level-select.tsx';
import { openApp } from '../../messages/open-app.ts';
import { jobService, jobServiceWithLogin } from '../../messages/services.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/field.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { NeedsHost } from '../../ui/needs-host.tsx';
import type { PageProps } from '../current-page.ts';

function Choices({ page, onStarted }: PageProps & { onStarted(view: JobView): void }): VNode {
  const [mode, setMode] = useState<MirrorMode>('section');
  const [level, setLevel] = useState<number>();
  const [useLogin, setUseLogin] = useState(false);
  const [busy, setBusy] = useState(false);
  const choice = { ...page, mode, level, useLogin };
  function start(event: Event): Promise<void> {
    event.preventDefault();
    setBusy(true);
    const started = (useLogin ? jobServiceWithLogin([page.url]) : jobService).mirrorTab(choice);
    return started.then(onStarted).finally(() => setBusy(false));
  }
  return (
    <form class="stack" onSubmit={start}>
      <fieldset class="mirror-modes" aria-label="What to mirror">
        {Object.entries(MIRROR_MODES).map(([each, label]) => (
          <label key={each} class="choice">
            <input type="radio" name="mode" checked={each === mode} onChange={() => setMode(each as MirrorMode)} />
            {label}
          </label>
        ))}
      </fieldset>
      <p class="hint mirror-scope" aria-live="polite">
        {describeScope(choice)}
      </p>
      <div class="row">
        <span class="grow" title="Sends this site’s cookies along, so that the copy shows what you see when signed in">
          <Checkbox label="Use my login" checked={useLogin} onChange={setUseLogin} />
        </span>
        {hasLevels(mode) && <LevelSelect aria-label="Levels" value={level} onChange={setLevel} />}
        <Button label="Start" type="submit" class="primary" disabled={busy} />
      </div>
    </form>
  );
}

function Started({ view, onAnother }: JobProps & { onAnother(): void }): VNode {
  const limits = view.job.kind === 'mirror' ? describeLimits(view.job) : [];
  return (
    <>
      <div class="row">
        <StateBadge view={view} />
        <span class="grow clipped hint" title={view.place}>
          {view.place}
        </span>
      </div>
      <JobStatus view={view} />
      {limits.length > 0 && <p class="hint">This copy is limited: {limits.join(', ')}. “New…” makes a whole one.</p>}
      <div class="row">
        <JobButtons view={view} />
        <span class="grow" />
        <Button label="Details" class="quiet" onClick={() => openApp(`jobs/${view.id}`)} />
        <Button label="New…" class="quiet" onClick={onAnother} />
      </div>
    </>
  );
}

/** The choices for a new mirror of the page, or the mirror that it already has. */
function MirrorPanel({ page }: PageProps): VNode | null {
  const list = useLoaded(['jobs'], () => jobService.list());
  const [chosen, choose] = useState<JobView | 'another'>();
  if (!list) return null;
  const section = (useLogin: boolean): BrowserMirror => jobFor({ url: page.url, mode: 'section', useLogin });
  const [url] = section(false).urls;
  const view =
    typeof chosen === 'object'
      ? (list.jobs.find(({ id }) => id === chosen.id) ?? chosen)
      : (list.jobs.find(({ job }) => job.kind === 'mirror' && job.urls.length === 1 && job.urls[0] === url) ??
        list.jobs.find(
          ({ job, asSeen }) => !asSeen && (isSameCopy(job, section(false)) || isSameCopy(job, section(true))),
        ));
  if (!view || chosen === 'another') return <Choices page={page} onStarted={choose} />;
  return <Started view={view} onAnother={() => choose('another')} />;
}

export function MirrorTab({ page }: PageProps): VNode {
  return (
    <NeedsHost what="Mirroring">
      <MirrorPanel page={page} />
    </NeedsHost>
  );
}
