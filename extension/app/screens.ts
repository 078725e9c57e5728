import {
  Bookmark,
  Eye,
  HardDriveDownload,
  Inbox,
  type LucideIcon,
  Newspaper,
  Settings,
  Waypoints,
} from 'lucide-preact';
import type { ComponentType } from 'preact';
import { UnreadBadge } from './changes/unread-badge.tsx';

interface ScreenEntry {
  /** Its route and its folder, whose `screen.tsx` exports `Screen` and loads on first use. */
  readonly name: string;
  readonly title: string;
  /** Without one it is not in the navigation, and only links lead to it. */
  readonly icon?: LucideIcon;
  readonly Badge?: ComponentType;
}

/** In the order of the navigation. The first is the default. */
export const SCREENS: readonly ScreenEntry[] = [
  { name: 'changes', title: 'Changes', icon: Inbox, Badge: UnreadBadge },
  { name: 'watches', title: 'Watches', icon: Eye },
  { name: 'daily', title: 'Daily', icon: Newspaper },
  { name: 'jobs', title: 'Jobs', icon: HardDriveDownload },
  { name: 'stalker', title: 'Stalker', icon: Waypoints },
  { name: 'stashes', title: 'Stashes', icon: Bookmark },
  { name: 'settings', title: 'Settings', icon: Settings },
  { name: 'welcome', title: 'Welcome' },
];
