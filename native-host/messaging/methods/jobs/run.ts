import { runSaved } from '../../../jobs/run-saved.ts';
import { readJob } from '../../../jobs/store.ts';
import { viewOf } from '../../../jobs/view.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'jobs.run'> = async ({ id, ...options }, { signal, emit }) => {
  const { name } = await readJob(id);
  function published(question?: string): void {
    emit('jobs.progress', { id });
    if (question) emit('jobs.question', { id, name, question });
  }
  const saved = await runSaved(id, { signal, published }, options);
  return saved && viewOf(saved);
};
