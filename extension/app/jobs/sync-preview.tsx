import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { SyncAction, SyncStep } from '../../../shared/job/sync-job.ts';
import type { SyncPreview } from '../../../shared/protocol/areas/jobs.ts';
import type { ParamsOf, ResultOf } from '../../../shared/protocol/method.ts';
import { count, formatBytes } from '../../../shared/text/format.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { askHost } from '../../messages/host.ts';
import { Button } from '../../ui/controls/button.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { Notice } from '../../ui/notice.tsx';
import { type GroupedItem, ItemGroups } from './item-groups.tsx';
import { Problems } from './problems.tsx';
import { SyncDifference } from './sync-difference.tsx';

type CheckMethod = 'jobs.plan' | 'jobs.test-connection';

interface SyncCheckProps {
  draft(): ParamsOf<'jobs.test-connection'>;
}

const ACTIONS: Readonly<Record<SyncAction, readonly [label: string, tone: string]>> = {
  upload: ['Upload', 'good'],
  download: ['Download', 'good'],
  conflict: ['Keep both', 'warn'],
  'delete-local': ['Delete here', 'bad'],
  'delete-remote': ['Delete on server', 'bad'],
};

/** The result, or what went wrong as text. Undefined while it runs. */
function useSyncCheck<Name extends CheckMethod>(
  name: Name,
  draft: () => ParamsOf<Name>,
): ResultOf<Name> | string | undefined {
  const ask = async (): Promise<ResultOf<Name>> => askHost(name, draft());
  return useLoaded([], () => ask().catch(messageOf));
}

export function ConnectionTest({ draft, onTrust }: SyncCheckProps & { onTrust(pin: string): void }): VNode {
  const report = useSyncCheck('jobs.test-connection', draft);
  if (!report) return <Notice role="status" text="Connecting…" />;
  if (typeof report === 'object') {
    const { encrypted, folder, entries } = report;
    const holds = entries === undefined ? 'does not exist yet' : `holds ${count(entries, 'item')}`;
    const text = `Connected, ${encrypted ? 'with' : 'without'} encryption. ${folder} ${holds}.`;
    return <Notice tone="good" role="status" text={text} />;
  }
  // A key that has changed gets no button: that may be an attack.
  const hostKey = /is not a known host.*?(SHA256:[\w+/]{43})/.exec(report)?.[1];
  const pin = hostKey ?? /\b([\da-f]{64})\b/.exec(report)?.[1];
  return (
    <>
      <Notice tone="bad" role="status" text={report} />
      {pin && (
        <div class="row">
          <Button label={hostKey ? 'Trust this server' : 'Trust this certificate'} onClick={() => onTrust(pin)} />
        </div>
      )}
    </>
  );
}

function rowOf({ action, path, bytes, replaces }: SyncStep, draft: SyncCheckProps['draft']): GroupedItem {
  const [label, tone] = ACTIONS[action];
  const row = { heading: label, tone, name: path, detail: bytes > 0 ? formatBytes(bytes) : undefined };
  if (!replaces) return row;
  const heading =
    action === 'conflict' ? label : `${label}, replacing the file ${action === 'upload' ? 'on the server' : 'here'}`;
  const render = (): VNode => <SyncDifference {...draft()} path={path} />;
  return { ...row, heading, tone: 'warn', panel: { label: 'Difference', render } };
}

/** Closing it, or pressing Stop, ends the host's work too. */
function RunningPreview({ draft, onStop }: SyncCheckProps & { onStop(): void }): VNode {
  const [preview] = useState(() => crypto.randomUUID());
  const plan = useSyncCheck('jobs.plan', () => ({ ...draft(), preview }));
  useLayoutEffect(() => (plan ? undefined : () => void askHost('jobs.stop-preview', { preview })), [!plan]);
  if (typeof plan === 'string') return <Notice tone="bad" role="status" text={plan} />;
  if (plan) return <Plan plan={plan} draft={draft} />;
  return <PreviewStatus text="Comparing both sides…" label="Stop" onClick={onStop} />;
}

function PreviewStatus({ text, label, onClick }: { text: string; label: string; onClick(): void }): VNode {
  return (
    <div class="row">
      <div class="grow">
        <Notice role="status" text={text} />
      </div>
      <Button label={label} onClick={onClick} />
    </div>
  );
}

export function PlanPreview({ draft }: SyncCheckProps): VNode {
  const [isStopped, setStopped] = useState(false);
  if (!isStopped) return <RunningPreview draft={draft} onStop={() => setStopped(true)} />;
  return <PreviewStatus text="Stopped. Nothing was changed." label="Compare again" onClick={() => setStopped(false)} />;
}

function Plan({ plan, draft }: SyncCheckProps & { plan: SyncPreview }): VNode {
  const { steps, total, counts, items } = plan;
  const { uploaded, downloaded, deleted, unchanged } = counts;
  const work = Object.entries({ upload: uploaded, download: downloaded, delete: deleted })
    .flatMap(([verb, amount]) => (amount > 0 ? `${count(amount, 'file')} to ${verb}` : []))
    .join(', ');
  const summary = `${work || 'No files to copy'}${unchanged > 0 ? `, ${count(unchanged, 'file')} unchanged` : ''}.`;
  const rows = steps.map((step) => rowOf(step, draft));
  return (
    <>
      <Notice role="status" text={summary} />
      <ItemGroups title="Steps" items={rows} total={total} />
      <Problems items={items} />
    </>
  );
}
