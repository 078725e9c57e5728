import type { IgnoredBlock } from '../../../shared/diff/rules.ts';
import { count } from '../../../shared/text/format.ts';
import { watchService } from '../../messages/services.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { discardMessages } from '../../storage/watch/outbox.ts';
import { changeWatches, deleteWatches } from '../../storage/watch/watches.ts';
import { toast } from '../toast.tsx';

export async function deleteWithUndo(rows: readonly WatchRow[]): Promise<void> {
  const undo = await deleteWatches(rows.map(({ id }) => id));
  toast(`Deleted ${rows.length === 1 ? rows[0]?.watch.name : count(rows.length, 'watch', 'watches')}`, undo);
}

/** Without ids, it discards every waiting alert. */
export async function discardWithUndo(ids?: readonly string[]): Promise<void> {
  const { amount, undo } = await discardMessages(ids);
  toast(`Discarded ${count(amount, 'alert')}`, undo);
}

async function changeIgnored(id: string, change: (blocks: IgnoredBlock[]) => IgnoredBlock[]): Promise<void> {
  await changeWatches([id], ({ rules }) => ({ rules: { ...rules, ignoreBlocks: change(rules?.ignoreBlocks ?? []) } }));
  void watchService.rulesChanged(id);
}

export async function ignoreWithUndo(id: string, blocks: readonly IgnoredBlock[]): Promise<void> {
  const added = new Set(blocks.map((block) => JSON.stringify(block)));
  const others = (all: IgnoredBlock[]): IgnoredBlock[] => all.filter((block) => !added.has(JSON.stringify(block)));
  await changeIgnored(id, (all) => [...others(all), ...blocks]);
  toast('Ignored from now on', () => changeIgnored(id, others));
}
