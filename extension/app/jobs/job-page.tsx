import { ArrowLeft, ListChecks, Pencil, SearchX, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { describeRoute } from '../../../shared/job/describe-job.ts';
import { usesLogin } from '../../../shared/job/saved-job.ts';
import { isObstacleCode } from '../../../shared/obstacles/obstacle-codes.ts';
import type { JobDetails } from '../../../shared/protocol/areas/jobs.ts';
import { codeOf } from '../../../shared/trouble.ts';
import { changeJobs, deleteJob, runNow } from '../../jobs/actions.ts';
import { JobButtons, JobStatus, StateBadge } from '../../jobs/job-status.tsx';
import { askHost } from '../../messages/host.ts';
import { CommandLine } from '../../ui/command-line.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Empty } from '../../ui/empty.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Notice } from '../../ui/notice.tsx';
import { Time } from '../../ui/time.tsx';
import { withTypedCommand } from '../../ui/typed-command.ts';
import { Page } from '../page.tsx';
import { goTo, hrefTo } from '../route.ts';
import { ScheduleField } from './form-parts.tsx';
import { TrashSection } from './job-trash.tsx';
import { SearchSection } from './mirror/copy-search.tsx';
import { MirrorForm } from './mirror/mirror-form.tsx';
import { ChangesSection } from './mirror/site-changes.tsx';
import { Problems } from './problems.tsx';
import { SyncForm } from './sync/sync-form.tsx';
import { PlanPreview } from './sync/sync-preview.tsx';

function Schedule({ view, cronLine }: JobDetails): VNode {
  const { id, name, job, everyMs, dueAt } = view;
  const schedule = useLoaded([], () => askHost('schedule.status', {}).catch(() => undefined));
  return (
    <section class="card stack">
      <div class="row job-schedule">
        <ScheduleField value={everyMs} onChange={(ms) => changeJobs('jobs.save', { id, name, job, everyMs: ms })} />
        {dueAt !== undefined && <p class="muted">Next run: {dueAt > Date.now() ? <Time at={dueAt} /> : 'now'}</p>}
      </div>
      {everyMs > 0 && usesLogin(view) && (
        <p class="hint">It uses your login, so it runs only while this browser is open.</p>
      )}
      {everyMs > 0 && !usesLogin(view) && schedule?.isOn && <p class="hint">It also runs with the browser closed.</p>}
      {everyMs > 0 && !usesLogin(view) && !schedule?.isOn && (
        <>
          <p class="hint">
            It runs while this browser is open. To have it run without, turn that on in{' '}
            <a href={hrefTo('settings')}>Settings</a>, or add this line{' '}
            {cronLine.startsWith('*') ? 'with “crontab -e”' : 'to the Task Scheduler'}:
          </p>
          <CommandLine text={cronLine} />
        </>
      )}
    </section>
  );
}

/** Scrolls to the newest line, unless the user has scrolled up. */
function Log({ log, logFile }: JobDetails): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [log]);
  function onScroll({ currentTarget: { scrollTop, clientHeight, scrollHeight } }: { currentTarget: Element }): void {
    following.current = scrollTop + clientHeight > scrollHeight - 20;
  }
  return (
    <section class="card stack">
      <h2>Log</h2>
      <textarea
        ref={box}
        class="job-log"
        aria-label="Log"
        readOnly
        value={withTypedCommand(log.trimEnd())}
        onScroll={onScroll}
      />
      <p class="hint job-route">The whole log is in {logFile}</p>
    </section>
  );
}

function Details(details: JobDetails): VNode {
  const { view, log } = details;
  const { id, job, lastRun, live } = view;
  const items = useLoaded([], () => askHost('jobs.items', { id }), [lastRun?.endedAt]);
  const [dialog, setDialog] = useState<'edit' | 'plan'>();
  const close = (): void => setDialog(undefined);
  const actions = (
    <>
      {job.kind === 'sync' && (
        <Button
          icon={ListChecks}
          iconSize={15}
          label="Preview"
          disabled={Boolean(live)}
          onClick={() => setDialog('plan')}
        />
      )}
      <JobButtons view={view} />
      {!view.asSeen && <IconButton icon={Pencil} label="Edit" onClick={() => setDialog('edit')} />}
      <IconButton icon={Trash2} label="Delete" onClick={() => deleteJob(view).then(() => goTo('jobs'))} />
    </>
  );
  return (
    <Page title={view.name} actions={actions}>
      <a class="row job-back" href={hrefTo('jobs')}>
        <ArrowLeft size={15} />
        All jobs
      </a>
      <section class="card stack">
        <div class="row">
          <StateBadge view={view} />
          <span class="muted job-route">{describeRoute(view)}</span>
        </div>
        <JobStatus view={view} />
        {!live &&
          lastRun?.notes.filter((note) => note !== lastRun.stopReason).map((note) => <Notice key={note} text={note} />)}
        {!live && items?.failed.first.some(({ code }) => isObstacleCode(code)) && (
          <div class="row">
            <Button label="This is the page now" onClick={() => runNow(view, 'accept')} />
          </div>
        )}
        {!live && items && <Problems view={view} items={items} />}
      </section>
      {view.hasCopy && !view.asSeen && <SearchSection view={view} />}
      {job.kind === 'mirror' && !view.asSeen && <ChangesSection view={view} />}
      {!view.asSeen && <Schedule {...details} />}
      <TrashSection view={view} />
      {log && <Log {...details} />}
      {dialog === 'edit' && job.kind === 'mirror' && <MirrorForm editing={{ ...view, job }} onClose={close} />}
      {dialog === 'edit' && job.kind === 'sync' && <SyncForm editing={{ ...view, job }} onClose={close} />}
      {dialog === 'plan' && (
        <Dialog title="What a sync would do now" onClose={close}>
          <PlanPreview draft={() => ({ id, job })} />
        </Dialog>
      )}
    </Page>
  );
}

export function JobPage({ id }: { id: string }): VNode | null {
  const details = useLoaded(['jobs'], () =>
    askHost('jobs.details', { id }).catch((error) => {
      if (codeOf(error) !== 'no-job' && codeOf(error) !== 'invalid') throw error;
      return null;
    }),
  );
  if (details !== null) return details ? <Details {...details} /> : null;
  return (
    <Page title="Jobs">
      <Empty icon={SearchX} title="No such job" text="It has been deleted, here or in another browser.">
        <a href={hrefTo('jobs')}>All jobs</a>
      </Empty>
    </Page>
  );
}
