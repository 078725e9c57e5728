import { changeJob } from '../../../jobs/store.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.restore'> = async ({ id }) => {
  await changeJob(id, () => ({ deletedAt: undefined }));
};
