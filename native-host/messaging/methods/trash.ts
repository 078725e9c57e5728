import { listJobTrash, restoreJobFiles } from '../../jobs/job-trash.ts';
import type { AreaHandlers } from '../handler.ts';

export const handlers: AreaHandlers<'trash'> = {
  'trash.list': ({ id }) => listJobTrash(id),
  'trash.restore': (params) => restoreJobFiles(params),
};
