import { Bookmark } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';

export const entry: ScreenEntry = { title: 'Stashes', icon: Bookmark, order: 60 };
