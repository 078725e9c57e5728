import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { appUrl } from '../../messages/open-app.ts';
import { countUnread, latestChanges, WATCHES } from '../../storage/watch/histories.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { ChangeLink } from '../../ui/watch/change-link.tsx';

/** The popup has 600 pixels for these and the tallest tab. */
const SHOWN = 2;

export function UnreadChanges(): VNode | null {
  const [latest, unread = 0] =
    useLoaded([WATCHES], () => Promise.all([latestChanges('unreadAt', SHOWN), countUnread()])) ?? [];
  if (!latest || unread === 0) return null;
  return (
    <section class="stack" aria-label="Unread changes">
      <div class="row">
        <h3 class="grow">{count(unread, 'unread change')}</h3>
        <a href={appUrl('changes')} target="_blank" rel="noopener">
          See all
        </a>
      </div>
      {latest.map((changed) => (
        <ChangeLink key={changed.row.id} {...changed} target="_blank" />
      ))}
    </section>
  );
}
