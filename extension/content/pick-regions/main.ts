import { offer } from '../entry.ts';
import { startRegionPicker } from './region-picker.tsx';

offer('pick-regions', startRegionPicker);
