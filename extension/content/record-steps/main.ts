import { exposeToBackground } from '../entry.ts';
import { startRecorder } from './recorder.tsx';

exposeToBackground('record-steps', startRecorder);
