import './job-status.css';
import { BookOpen, Play, RefreshCw, Square } from 'lucide-preact';
import type { VNode } from 'preact';
import { describeRun, STATE_NAMES } from '../../shared/job/describe-job.ts';
import { type JobState, type JobView, type LiveProgress, stateOf } from '../../shared/job/saved-job.ts';
import { count, formatBytes } from '../../shared/text/format.ts';
import { askHost } from '../messages/host.ts';
import { jobService } from '../messages/services.ts';
import { Button } from '../ui/controls/button.tsx';
import { Time } from '../ui/time.tsx';
import { withTypedCommand } from '../ui/typed-command.ts';
import { runNow } from './actions.ts';

const TONES: Partial<Record<JobState, string>> = {
  running: 'accent',
  asking: 'warn',
  interrupted: 'warn',
  done: 'good',
  partial: 'warn',
  failed: 'bad',
};

export interface JobProps {
  readonly view: JobView;
}

export function StateBadge({ view }: JobProps): VNode {
  const state = stateOf(view);
  return <span class={`badge ${TONES[state] ?? ''}`}>{STATE_NAMES[state]}</span>;
}

/** The question is the last line. Any before it name the files in question. */
function Question({ id, question }: { id: string; question: string }): VNode {
  const lines = question.split('\n');
  const asked = lines.pop();
  return (
    <div class="notice warn row job-question" role="alert">
      <div>
        <p>{asked}</p>
        {lines.length > 0 && <code>{lines.join(',').trim()}</code>}
      </div>
      <div class="row">
        <Button label="Yes" onClick={() => askHost('jobs.tell', { id, word: 'yes' })} />
        <Button label="No" onClick={() => askHost('jobs.tell', { id, word: 'no' })} />
      </div>
    </div>
  );
}

function Running({ name, live: { done, total, bytes, errors, current } }: { name: string; live: LiveProgress }): VNode {
  const files = `${done.toLocaleString('en')} of ${count(total, 'file')}`;
  const figures = [files, formatBytes(bytes), errors > 0 && count(errors, 'problem'), current].filter(Boolean);
  return (
    <div class="job-status stack">
      {total > 0 ? <progress aria-label={name} value={done} max={total} /> : <progress aria-label={name} />}
      <p class="hint clipped">{total > 0 ? figures.join(' · ') : 'Starting…'}</p>
    </div>
  );
}

/** The progress of a job, or how its last run went. */
export function JobStatus({ view }: JobProps): VNode | null {
  const { live, lastRun, unfinished } = view;
  if (live?.question) return <Question id={view.id} question={live.question} />;
  if (live) return <Running name={view.name} live={live} />;
  if (unfinished) return <p class="hint">It was cut short. What it had saved is kept.</p>;
  if (!lastRun) return null;
  return (
    <p class={`job-result ${lastRun.outcome}`}>
      {withTypedCommand(describeRun(lastRun)).replace(/\.$/, '')}{' '}
      <span class="muted">
        · <Time at={lastRun.endedAt} />
      </span>
    </p>
  );
}

function runLabel(view: JobView): string {
  const state = stateOf(view);
  if (state === 'stopped' || state === 'interrupted') return 'Resume';
  if (view.job.kind === 'sync') return 'Sync now';
  return state === 'new' ? 'Start' : state === 'failed' ? 'Try again' : 'Update';
}

/** One button both starts and stops, so that it keeps the keyboard's focus. */
export function JobButtons({ view }: JobProps): VNode {
  const { id, live, hasCopy, asSeen } = view;
  const label = live ? 'Stop' : runLabel(view);
  const Icon = live ? Square : label === 'Start' || label === 'Resume' ? Play : RefreshCw;
  return (
    <>
      {hasCopy && <Button icon={BookOpen} iconSize={15} label="Open" onClick={() => jobService.open({ id })} />}
      {(live || !asSeen) && (
        <Button
          icon={Icon}
          iconSize={15}
          label={label}
          onClick={() => (live ? askHost('jobs.tell', { id, word: 'stop' }) : runNow(view))}
        />
      )}
    </>
  );
}
