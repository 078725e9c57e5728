import { sendCommand } from '../../../jobs/progress-file.ts';
import { changeJob } from '../../../jobs/store.ts';
import type { Handler } from '../../handler.ts';

/** The files that the job copied stay where they are. */
export const handle: Handler<'jobs.delete'> = async ({ id }) => {
  await changeJob(id, () => ({ deletedAt: Date.now() }));
  await sendCommand(id, 'stop');
};
