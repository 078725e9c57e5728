import type { ReplacedCookie } from '../../../../shared/job/mirror-job.ts';
import { runSaved } from '../../../jobs/run-saved.ts';
import { readJob } from '../../../jobs/store.ts';
import { viewOf } from '../../../jobs/view.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.run'> = async ({ id, ifDue, extras }, { signal, emit }) => {
  const { name } = await readJob(id);
  function published(question?: string): void {
    emit('jobs.progress', { id });
    if (question) emit('jobs.question', { id, name, question });
  }
  const onCookieReplaced = extras?.cookies && ((cookie: ReplacedCookie): void => emit('jobs.cookie', cookie));
  const saved = await runSaved(id, { signal, published }, { ifDue, extras: { ...extras, onCookieReplaced } });
  return saved && viewOf(saved);
};
