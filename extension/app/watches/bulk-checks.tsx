import { computed, signal } from '@preact/signals';
import pLimit from 'p-limit';
import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { watchService } from '../../messages/services.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { toast } from '../../ui/toast.tsx';

/** Outside any component, since the checks outlast the selection and the screen. */
const bulkChecks = signal<{ done: number; total: number; stop(): void } | undefined>(undefined);

export async function checkAll(rows: readonly WatchRow[]): Promise<void> {
  const limit = pLimit(8);
  const tally = { done: 0, changed: 0, failed: 0 };
  let timer: ReturnType<typeof setInterval> | undefined;
  // Stop does not wait for the checks under way, whose site may be stalling.
  const ending = await new Promise<string>((resolve, reject) => {
    const show = (): void => {
      bulkChecks.value = { done: tally.done, total: rows.length, stop: () => resolve('Stopped after') };
    };
    show();
    // Drawing after each check would cost as much as the check.
    timer = setInterval(show, 250);
    const checks = limit.map(rows, async ({ id, watch: { url } }) => {
      const status = await watchService.checkQueued({ id, url });
      if (status === 'changed' || status === 'failed') tally[status]++;
      tally.done++;
    });
    checks.then(() => resolve('Checked'), reject);
  }).finally(() => {
    limit.clearQueue();
    clearInterval(timer);
    bulkChecks.value = undefined;
  });
  toast(`${ending} ${count(tally.done, 'page')}: ${tally.changed} changed, ${tally.failed} failed`);
}

export const isBulkCheckRunning = computed(() => bulkChecks.value !== undefined);

export function BulkProgress(): VNode | null {
  const run = bulkChecks.value;
  if (!run) return null;
  return (
    <section class="card row bulk-bar" aria-label="Checks under way">
      <strong>
        Checked {run.done} of {run.total}
      </strong>
      <progress aria-label="Checks" value={run.done} max={run.total} />
      <Button label="Stop" onClick={run.stop} />
    </section>
  );
}
