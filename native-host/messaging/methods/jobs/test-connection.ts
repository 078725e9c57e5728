import { advised } from '../../../../shared/job/advice.ts';
import { asSync, withSavedSecrets } from '../../../jobs/draft.ts';
import { testConnection } from '../../../remote/test-connection.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.test-connection'> = async (draft, { signal }) => {
  const { server, remote } = asSync(await withSavedSecrets(draft));
  return testConnection(server, remote, signal).catch((error) => {
    throw advised(error, 'form');
  });
};
