import { Settings } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';

export const entry: ScreenEntry = { title: 'Settings', icon: Settings, order: 90 };
