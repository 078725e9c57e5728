import { Inbox } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';
import { UnreadBadge } from './unread-badge.tsx';

export const entry: ScreenEntry = { title: 'Changes', icon: Inbox, order: 10, Badge: UnreadBadge };
