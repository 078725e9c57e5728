import { errorWithAdvice } from '../../../shared/job/advice.ts';
import type { ReplacedCookie } from '../../../shared/job/mirror-job.ts';
import { standaloneCommand } from '../../install/wrapper.ts';
import { asSync, saveJob, withSavedSecrets } from '../../jobs/form-input.ts';
import { readItems } from '../../jobs/items.ts';
import { endOfLog, logFileOf } from '../../jobs/log.ts';
import { previewDifference, previewSync, stopPreview } from '../../jobs/preview-sync.ts';
import { sendCommand } from '../../jobs/progress-file.ts';
import { runSaved } from '../../jobs/run-saved.ts';
import { changeJob, readJob, readJobs } from '../../jobs/store.ts';
import { viewOf } from '../../jobs/view.ts';
import type { AreaHandlers } from '../handler.ts';

function cronLine(id: string): string {
  const command = `${standaloneCommand()} jobs --due ${id}`;
  // To cron, a bare percent sign ends the command.
  return process.platform === 'win32' ? command : `*/5 * * * * ${command.replaceAll('%', '\\%')} >/dev/null`;
}

export const handlers: AreaHandlers<'jobs'> = {
  'jobs.list': async () => {
    const { jobs, unreadable } = await readJobs();
    return { jobs: await Promise.all(jobs.map(viewOf)), unreadable };
  },
  'jobs.details': async ({ id }) => {
    const saved = await readJob(id);
    const [view, log] = await Promise.all([viewOf(saved), endOfLog(id)]);
    return { view, log, logFile: logFileOf(id), cronLine: cronLine(id) };
  },
  'jobs.items': ({ id }) => readItems(id),
  'jobs.save': async (params) => viewOf(await saveJob(params)),
  'jobs.delete': async ({ id }) => {
    await changeJob(id, () => ({ deletedAt: Date.now() }));
    await sendCommand(id, 'stop');
  },
  'jobs.restore': async ({ id }) => {
    await changeJob(id, () => ({ deletedAt: undefined }));
  },
  'jobs.run': async ({ id, ifDue, extras }, { signal, emit }) => {
    const { name } = await readJob(id);
    function onProgress(question?: string): void {
      emit('jobs.progress', { id });
      if (question) emit('jobs.question', { id, name, question });
    }
    const onCookieReplaced = extras?.cookies && ((cookie: ReplacedCookie): void => emit('jobs.cookie', cookie));
    const saved = await runSaved(id, { signal, onProgress }, { ifDue, extras: { ...extras, onCookieReplaced } });
    return saved && viewOf(saved);
  },
  'jobs.tell': ({ id, word }) => sendCommand(id, word),
  'jobs.plan': (input, { signal }) => previewSync(input, signal),
  'jobs.stop-preview': ({ preview }) => stopPreview(preview),
  'jobs.difference': (input, { signal }) => previewDifference(input, signal),
  // These three load large modules, which listing the jobs must not wait for.
  'jobs.open': async (params, { signal }) => (await import('../open-copy.ts')).openCopy(params, signal),
  'jobs.import': async (params) => (await import('../import-webutil.ts')).importWebutil(params),
  'jobs.test-connection': async (input, { signal }) => {
    const { server, remote } = asSync(await withSavedSecrets(input));
    const { testConnection } = await import('../../remote/test-connection.ts');
    return testConnection(server, remote, signal).catch((error) => {
      throw errorWithAdvice(error, 'form');
    });
  },
};
