import type { VNode } from 'preact';
import { countUnread, WATCHES } from '../../storage/watch/histories.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';

export function UnreadBadge(): VNode | null {
  const unread = useLoaded([WATCHES], countUnread);
  return unread ? <span class="badge accent">{unread > 999 ? '999+' : unread}</span> : null;
}
