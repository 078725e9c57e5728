import { Radar } from 'lucide-preact';
import type { MapPage } from '../../../../shared/map/site-map.ts';
import type { LinkToStash } from '../../../../shared/stash/stash.ts';
import type { MenuItem } from '../../../ui/menu.tsx';
import { expand } from '../crawl/session.ts';

export function circleOf({ url, title }: MapPage): LinkToStash {
  return { url, title };
}

export function unreadNote({ state }: MapPage): string | undefined {
  return state === 'unread' ? 'Not read yet. Click to expand it.' : undefined;
}

export function expandItems({ url, state }: MapPage): MenuItem[] {
  return state === 'read'
    ? []
    : [{ label: state === 'unread' ? 'Expand it' : 'Try it again', icon: Radar, run: () => expand(url) }];
}
