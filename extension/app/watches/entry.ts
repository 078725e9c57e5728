import { Eye } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';

export const entry: ScreenEntry = { title: 'Watches', icon: Eye, order: 20 };
