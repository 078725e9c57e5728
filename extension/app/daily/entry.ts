import { Newspaper } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';

export const entry: ScreenEntry = { title: 'Daily', icon: Newspaper, order: 30 };
