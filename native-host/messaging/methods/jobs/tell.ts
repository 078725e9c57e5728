import { sendCommand } from '../../../jobs/progress-file.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.tell'> = ({ id, word }) => sendCommand(id, word);
