import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { withAdvice } from '../../shared/job/advice.ts';
import type { MirrorExtras, MirrorJob, MirrorSummary } from '../../shared/job/mirror-job.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import { isHarmlessHeader } from '../../shared/net/harmless-header.ts';
import { count } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { withLock } from '../files/lock.ts';
import { makePrivate } from '../files/private.ts';
import { explain } from '../files/system-error.ts';
import { SignInMonitor } from './check/sign-in-monitor.ts';
import { CopyFolder } from './copy/copy-folder.ts';
import { STATE_FOLDER } from './copy/records.ts';
import { openMirrorClient } from './fetch/client.ts';
import { DownloadLimiter, type HaltableContext } from './fetch/download-limiter.ts';
import { MirrorRun } from './run/mirror-run.ts';

/** Makes or updates a copy. It throws only when it cannot begin: what goes wrong later is in the summary. */
export async function runMirror(
  job: MirrorJob,
  context: JobContext,
  extras: MirrorExtras = {},
): Promise<MirrorSummary> {
  const folder = resolve(job.folder);
  const isNew = !existsSync(folder);
  const lock = join(folder, STATE_FOLDER, 'lock');
  const summary = await withLock(lock, `The copy in ${folder}`, () => {
    // A folder that was there before may hold the user's own files, so only the copy's become private.
    if (isNew && isPersonal(job, extras)) makePrivate(folder);
    return mirror(job, folder, context, extras);
  });
  if (isNew && !summary.index) {
    // A mistyped address leaves nothing behind. Only empty folders can go this way.
    for (const empty of [lock, join(lock, '../incoming'), dirname(lock), folder]) await rmdir(empty).catch(() => {});
  }
  return summary;
}

/** Whether the copy may show what only this user can see. So may a page that is saved from the user's own tab. */
function isPersonal({ urls, login, headers = {} }: MirrorJob, { cookies, rendered }: MirrorExtras): boolean {
  return (
    Boolean(login || cookies?.length || rendered) ||
    urls.some((url) => withoutLogin(url) !== url) ||
    Object.keys(headers).some((name) => !isHarmlessHeader(name.toLowerCase()))
  );
}

async function mirror(
  job: MirrorJob,
  folder: string,
  context: JobContext,
  extras: MirrorExtras,
): Promise<MirrorSummary> {
  const copy = new CopyFolder(folder, job.shortNames ?? false, isPersonal(job, extras));
  await copy.open();
  const damaged = copy.damaged.size;
  const [start = ''] = job.urls;
  if (job.urls.length > 1) copy.settleAt(start);

  const halting = new AbortController();
  const notes = new Set<string>();
  const run: HaltableContext = {
    signal: AbortSignal.any([context.signal, halting.signal]),
    source: context.source,
    emit: (event) => context.emit(event),
    confirm: (question) => context.confirm(question),
    halt(why): void {
      if (!run.signal.aborted) notes.add(why);
      halting.abort();
    },
  };
  setMaxListeners(0, run.signal);
  const headers = Object.keys(job.headers ?? {}).map((name) => name.toLowerCase());
  const hasCookies = Boolean(extras.cookies?.length) || headers.includes('cookie');
  const hasPassword =
    Boolean(job.login) || headers.includes('authorization') || job.urls.some((url) => withoutLogin(url) !== url);
  const logins = [...copy.records.entries.values()].filter(({ file }) => file?.login);
  if (!hasCookies && (logins.length > 0 || (job.useLogin && !extras.cookies))) {
    const cause = `The copy in ${folder} is made with your login, and this run has none.`;
    throw new Trouble('login-needed', withAdvice(cause, 'login-needed', context.source));
  }

  const meter = new DownloadLimiter(job, run);
  const { fetch: fetcher, close } = openMirrorClient(job, extras, run, meter);
  const session = hasCookies ? new SignInMonitor(withoutLogin(start), fetcher, run) : undefined;
  if (session) session.witness = logins.find(({ file }) => file?.login === 'member')?.url;
  const [includes, excludes] = await Promise.all(
    [job.include, job.exclude].map(async (globs) =>
      globs?.length ? (await import('./fetch/url-globs.ts')).urlMatcher(globs) : undefined,
    ),
  );
  const mirroring = new MirrorRun({
    job,
    run,
    copy,
    meter,
    fetcher,
    session,
    // A page that is saved as the user sees it is the page.
    accept: extras.accept || extras.rendered !== undefined,
    includes,
    excludes,
    asUser: hasCookies || hasPassword,
  });
  try {
    await mirroring.crawl().finally(close);
    await mirroring.finish();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    notes.add(`Cannot write to ${explain(error, folder)}`);
    halting.abort();
  } finally {
    copy.records.close();
    await copy.trash.close();
  }
  const repaired = damaged - copy.damaged.size;
  if (repaired > 0) notes.add(`Restored ${count(repaired, 'damaged or edited file')}. The trash holds what was there.`);
  const summary = mirroring.summary();
  return { ...summary, notes: [...notes, ...summary.notes] };
}
