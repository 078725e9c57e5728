import { computed, signal } from '@preact/signals';
import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { watchService } from '../../messages/services.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { toast } from '../../ui/toast.tsx';

/** Outside any component, since the checks outlast the selection and the screen. */
const bulkChecks = signal<{ done: number; total: number; stop(): void } | undefined>(undefined);

export async function checkAll(rows: readonly WatchRow[]): Promise<void> {
  const started = watchService.startChecks(rows.map(({ id, watch: { url } }) => ({ id, url })));
  const stop = (): Promise<void> => started.then(watchService.stopChecks);
  bulkChecks.value = { done: 0, total: rows.length, stop };
  try {
    for (;;) {
      const { done, changed, failed, ending } = await watchService.awaitChecks(await started);
      const verb = ending === 'stopped' ? 'Stopped after' : 'Checked';
      if (ending) return toast(`${verb} ${count(done, 'page')}: ${changed} changed, ${failed} failed`);
      bulkChecks.value = { done, total: rows.length, stop };
    }
  } finally {
    bulkChecks.value = undefined;
  }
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
