import { HardDriveDownload } from 'lucide-preact';
import type { ScreenEntry } from '../route.ts';

export const entry: ScreenEntry = { title: 'Jobs', icon: HardDriveDownload, order: 40 };
