import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { SyncAction, SyncStep } from '../../../../shared/job/sync-job.ts';
import type { SyncPreview } from '../../../../shared/protocol/areas/jobs.ts';
import type { ParamsOf } from '../../../../shared/protocol/method.ts';
import { count, formatBytes } from '../../../../shared/text/format.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { askHost } from '../../../messages/host.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { Notice } from '../../../ui/notice.tsx';
import { type GroupedItem, ItemGroups } from '../item-groups.tsx';
import { Problems } from '../problems.tsx';
import { SyncDifference } from './sync-difference.tsx';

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
  const ask = async (): Promise<SyncPreview> => askHost('jobs.plan', { ...draft(), preview });
  const plan = useLoaded([], () => ask().catch(messageOf));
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
