import { testConnection } from '../../../ftp/test-connection.ts';
import { asSync, withSavedSecrets } from '../../../jobs/draft.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.test-connection'> = async (draft, { signal }) => {
  const { server, remote } = asSync(await withSavedSecrets(draft));
  return testConnection({ ...server, attempts: 1 }, remote, signal);
};
