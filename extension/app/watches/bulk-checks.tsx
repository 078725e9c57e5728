import { computed, signal } from '@preact/signals';
import pLimit from 'p-limit';
import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { watchService } from '../../messages/watch.ts';
import { toast } from '../../ui/toast.tsx';

/** Outside any component, since the checks outlast the selection and the screen. */
const bulkChecks = signal<{ done: number; total: number; stop(): void } | undefined>(undefined);

export async function checkAll(ids: readonly string[]): Promise<void> {
  const limit = pLimit(8);
  const tally = { done: 0, changed: 0, failed: 0 };
  // Stop does not wait for the checks under way, whose site may be stalling.
  const ending = await new Promise<string>((resolve, reject) => {
    const stop = (): void => resolve('Stopped after');
    bulkChecks.value = { done: 0, total: ids.length, stop };
    const checks = limit.map(ids, async (id) => {
      const status = await watchService.checkInTurn(id);
      if (status === 'changed' || status === 'failed') tally[status]++;
      if (bulkChecks.value?.stop === stop) bulkChecks.value = { ...bulkChecks.value, done: ++tally.done };
    });
    checks.then(() => resolve('Checked'), reject);
  }).finally(() => {
    limit.clearQueue();
    bulkChecks.value = undefined;
  });
  toast(`${ending} ${count(tally.done, 'page')}: ${tally.changed} changed, ${tally.failed} failed`);
}

export const checksInBulk = computed(() => bulkChecks.value !== undefined);

export function BulkProgress(): VNode | null {
  const run = bulkChecks.value;
  if (!run) return null;
  return (
    <section class="card row bulk-bar" aria-label="Checks under way">
      <strong>
        Checked {run.done} of {run.total}
      </strong>
      <progress aria-label="Checks" value={run.done} max={run.total} />
      <button type="button" onClick={run.stop}>
        Stop
      </button>
    </section>
  );
}
