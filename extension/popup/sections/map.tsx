import { Waypoints } from 'lucide-preact';
import type { VNode } from 'preact';
import type { stalkerMethods } from '../../background/stalker/feature.ts';
import { remote } from '../../messages/call.ts';
import { afterAccess } from '../../messages/site-access.ts';
import type { PageProps, PopupSection } from '../section.ts';

function Content({ page: { url } }: PageProps): VNode {
  return (
    <>
      <p class="muted">See how the pages of {new URL(url).hostname} link up, and which links are broken.</p>
      <button
        type="button"
        class="primary"
        onClick={() => remote<typeof stalkerMethods>('stalker', afterAccess([url])).map({ url })}
      >
        Map this site
      </button>
    </>
  );
}

export const section: PopupSection = { place: 'verb', order: 40, title: 'Map', icon: Waypoints, Content };
