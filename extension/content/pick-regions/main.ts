import { exposeToBackground } from '../entry.ts';
import { startRegionPicker } from './region-picker.tsx';

exposeToBackground('pick-regions', startRegionPicker);
