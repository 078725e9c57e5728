import './steps-dialog.css';
import { CircleDot, Play, Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { isSafeToTry } from '../../../../shared/render/steps/recording.ts';
import { maySubmit } from '../../../../shared/render/steps/step.ts';
import { count } from '../../../../shared/text/format.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { tryOrUndefined } from '../../../../shared/try-or-undefined.ts';
import type { StepTrial } from '../../../background/steps/feature.ts';
import type { Recording } from '../../../background/steps/recorder.ts';
import { stepService } from '../../../messages/services.ts';
import { getStoredWatch } from '../../../storage/watch/watches.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Input } from '../../../ui/controls/field.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { Notice } from '../../../ui/notice.tsx';
import { goTo } from '../../route.ts';
import { hasSecret, recordedRows, type StepRow, stepsOfRows, storedRows } from './step-rows.ts';

/** The steps to start from, which have just been recorded unless `recorded` is empty. */
interface OpenedSteps extends Recording {
  readonly rows: readonly StepRow[];
}

type TrialState = 'running' | StepTrial | { readonly error: string };

async function open(id: string): Promise<OpenedSteps | 'gone'> {
  const [recording, stored] = await Promise.all([stepService.takeRecording(id), getStoredWatch(id)]);
  if (recording) return { ...recording, rows: recordedRows(recording.recorded, recording.page.url) };
  if (!stored) return 'gone';
  const { watch } = stored.row;
  return { id, page: { url: watch.url }, recorded: [], rows: storedRows({ watch, secrets: stored.secrets }) };
}

function TrialResult({ trial, stepCount }: { trial: TrialState; stepCount: number }): VNode {
  if (trial === 'running') return <Notice role="status" text="Trying the steps in a background tab…" />;
  if ('error' in trial) return <Notice tone="bad" role="status" text={trial.error} />;
  const skipped = trial.skipped.length > 0 ? ` ${count(trial.skipped.length, 'optional step')} had nothing to do.` : '';
  return (
    <>
      {trial.skipped.length === stepCount ? (
        <Notice role="status" text="No step had anything to do, as when you are still signed in. The page says:" />
      ) : (
        <Notice tone="good" role="status" text={`The steps work.${skipped} The page then says:`} />
      )}
      <textarea
        class="step-page"
        aria-label="The page after the steps"
        rows={5}
        readOnly
        value={trial.lines.join('\n')}
      />
    </>
  );
}

function StepsForm({ opened, onClose }: { opened: OpenedSteps; onClose(id: string): void }): VNode {
  const { rows: first, recorded, ...about } = opened;
  const [rows, setRows] = useState(first);
  const [trial, setTrial] = useState<TrialState>();
  const [saved] = useState({ id: about.id });
  const request = (): Parameters<typeof stepService.save>[0] => ({ ...about, ...stepsOfRows(rows, about.page.url) });
  function edit(next: readonly StepRow[]): void {
    setRows(next);
    setTrial(undefined);
  }
  async function tryOut(): Promise<void> {
    setTrial('running');
    try {
      setTrial(await stepService.tryOut(request()));
    } catch (error) {
      setTrial({ error: messageOf(error) });
    }
  }
  useEffect(() => void (recorded.length > 0 && isSafeToTry(recorded) && tryOut()), []);
  async function run(): Promise<void> {
    saved.id = await stepService.save(request());
  }
  async function record(): Promise<void> {
    onClose(about.id);
    await stepService.openAndRecord(about);
  }
  const steps = tryOrUndefined(request)?.steps ?? [];
  const submits = recorded.some(({ submitted }) => submitted) || maySubmit(steps);
  const skipped = typeof trial === 'object' && 'skipped' in trial ? trial.skipped : [];
  return (
    <Dialog
      title="Steps"
      submit={{ label: submits ? 'Save anyway' : 'Save', run }}
      autocomplete="off"
      onClose={() => onClose(saved.id)}
    >
      <p class="hint">
        {rows.length > 0
          ? 'Sitewake does these before it reads the page. An optional step is skipped where it finds nothing.'
          : 'Does the page need a click, a postcode or a sign-in before it shows what you want? Record that once.'}
      </p>
      <ol class="step-list" hidden={rows.length === 0}>
        {rows.map((row, index) => (
          <li key={index}>
            <div class="row">
              <Input
                class="grow"
                aria-label={`Step ${index + 1}`}
                placeholder="click #more"
                spellcheck={false}
                value={row.line}
                onChange={(line) => edit(rows.with(index, { ...row, line }))}
              />
              {hasSecret(row) && (
                <Input
                  type="password"
                  autocomplete="new-password"
                  aria-label={`Secret of step ${index + 1}`}
                  value={row.secret ?? ''}
                  onChange={(secret) => edit(rows.with(index, { ...row, secret }))}
                />
              )}
              {skipped.includes(index) && <span class="badge">Skipped</span>}
              <IconButton icon={X} label={`Remove step ${index + 1}`} onClick={() => edit(rows.toSpliced(index, 1))} />
            </div>
          </li>
        ))}
      </ol>
      <div class="row">
        <Button icon={CircleDot} label={rows.length > 0 ? 'Record again' : 'Record steps'} onClick={record} />
        <Button icon={Plus} label="Type a step" class="quiet" onClick={() => edit([...rows, { line: '' }])} />
        <span class="grow" />
        <Button icon={Play} label="Try them" disabled={rows.length === 0 || trial === 'running'} onClick={tryOut} />
      </div>
      {trial && <TrialResult trial={trial} stepCount={steps.length} />}
      {submits && (
        <Notice
          tone="warn"
          text="These steps send a form, in your name, at every check. That is fine for a search or a sign-in, but not for an order or a message."
        />
      )}
    </Dialog>
  );
}

/** `id` is a watch's, or `new` for a recording on a page that is not watched yet. */
export function StepsDialog({ id }: { id: string }): VNode | null {
  const opened = useLoaded([], () => open(id));
  const close = (saved: string): void => (saved === 'new' ? goTo('watches') : goTo('watches', saved));
  useEffect(() => void (opened === 'gone' && goTo('watches')), [opened]);
  return opened && opened !== 'gone' ? <StepsForm opened={opened} onClose={close} /> : null;
}
