import { Waypoints } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';

export const entry: ScreenEntry = { title: 'Stalker', icon: Waypoints, order: 50 };
