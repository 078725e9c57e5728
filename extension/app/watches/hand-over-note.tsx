import type { VNode } from 'preact';
import { getHandOver, HAND_OVERS } from '../../storage/watch/hand-overs.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';

/** While the schedule is on, says whether a watch is checked with the browser closed. */
export function HandOverNote({ id }: { id: string }): VNode | null {
  const { agreement, reason } = useLoaded([`${HAND_OVERS}/${id}`], () => getHandOver(id)) ?? {};
  if (!agreement) return null;
  const waiting = reason ? `Waits for the browser. ${reason}` : 'Being handed over to the host…';
  return (
    <p class="hint hand-over-note">{agreement === 'agrees' ? 'Also checked with the browser closed.' : waiting}</p>
  );
}
