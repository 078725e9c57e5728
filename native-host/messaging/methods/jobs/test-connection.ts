import { errorWithAdvice } from '../../../../shared/job/advice.ts';
import { asSync, withSavedSecrets } from '../../../jobs/form-input.ts';
import { testConnection } from '../../../remote/test-connection.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.test-connection'> = async (draft, { signal }) => {
  const { server, remote } = asSync(await withSavedSecrets(draft));
  return testConnection(server, remote, signal).catch((error) => {
    throw errorWithAdvice(error, 'form');
  });
};
