import { tell } from '../../../jobs/live.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.tell'> = ({ id, word }) => tell(id, word);
