import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { drawingFor } from '../../shared/crawl/drawing/options.ts';
import { withAdvice } from '../../shared/job/advice.ts';
import {
  type MirrorExtras,
  type MirrorJob,
  type MirrorSummary,
  renderModeOf,
  WARC_NAME,
} from '../../shared/job/mirror-job.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { hasChanges, type SiteChanges } from '../../shared/job/site-changes.ts';
import { titleOf } from '../../shared/links/find-links.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import { isHarmlessHeader } from '../../shared/net/fetcher.ts';
import { count } from '../../shared/text/format.ts';
import { Trouble } from '../../shared/trouble.ts';
import { openBrowser } from '../browser/browser.ts';
import { withLock } from '../files/lock.ts';
import { makePrivate } from '../files/private.ts';
import { ChangeTracker } from './changes/change-tracker.ts';
import { reportPageOf } from './changes/reports.ts';
import { SignInMonitor } from './check/sign-in-monitor.ts';
import { CopyFolder } from './copy/copy-folder.ts';
import { writeFrontPage } from './copy/front-page.ts';
import { STATE_FOLDER } from './copy/records.ts';
import { removeUnusedSources } from './copy/sources.ts';
import { openMirrorClient, openRefetchClient } from './fetch/client.ts';
import { DownloadLimiter, type HaltableContext } from './fetch/download-limiter.ts';
import { clearStale } from './run/clean.ts';
import { crawlSite } from './run/crawl-site.ts';
import { haltOnDiskError } from './run/disk-errors.ts';
import { presenceIn } from './run/presence.ts';
import { findServerDown } from './run/server-down.ts';
import { type CrawlResult, problemsOf } from './run/summary.ts';
import type { Archive } from './warc/archive.ts';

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
    // A mistyped address leaves nothing behind. rmdir removes only empty folders.
    for (const empty of [lock, join(lock, '../incoming'), dirname(lock), folder]) await rmdir(empty).catch(() => {});
  }
  return summary;
}

/** Whether the copy may show what only this user can see. That includes a page saved from the user's own tab. */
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
  const copy = new CopyFolder(folder, job.shortNames ?? false, isPersonal(job, extras), context.jobId);
  await copy.open();
  const damaged = copy.damaged.size;
  const [start = ''] = job.urls;
  if (job.urls.length > 1) copy.homeHost(start);

  const headers = Object.keys(job.headers ?? {}).map((name) => name.toLowerCase());
  const hasCookies = Boolean(extras.cookies?.length) || headers.includes('cookie');
  const hasPassword =
    Boolean(job.login) || headers.includes('authorization') || job.urls.some((url) => withoutLogin(url) !== url);
  const logins = [...copy.records.entries.values()].filter(({ file }) => file?.login);
  if (!hasCookies && (logins.length > 0 || (job.useLogin && !extras.cookies))) {
    const cause = `The copy in ${folder} is made with your login, and this run has none.`;
    throw new Trouble('login-needed', withAdvice(cause, 'login-needed', context.source));
  }

  const tracker = new ChangeTracker(copy, job);
  await tracker.open();
  const haltReasons = new Set<string>();
  const run = haltable(context, (why) => haltReasons.add(why));
  const limiter = new DownloadLimiter(job, run);
  const archive = await openArchive(job, copy, isPersonal(job, extras), run);
  const { fetch: fetcher, close: closeClient } = openMirrorClient(job, extras, limiter, context.emit, archive);
  const browser = openBrowser();
  let warc: string | undefined;
  async function close(): Promise<void> {
    closeClient();
    await browser.close();
    warc = await archive?.close();
  }
  const memberPage = logins.find(({ file }) => file?.login === 'member')?.url;
  const signIn = hasCookies ? new SignInMonitor(withoutLogin(start), memberPage, fetcher, run) : undefined;
  // A page that is saved as the user sees it in a tab is never judged to be a failure.
  const accept = extras.accept || extras.rendered !== undefined;
  const mode = extras.rendered === undefined ? renderModeOf(job) : 'never';
  const drawing = drawingFor(mode, { goal: 'site', browser, confirm: run.confirm });
  const asUser = hasCookies || hasPassword;
  const access = { fetcher, limiter, signIn, accept, drawing, alsoPage: extras.alsoPage, asUser };
  try {
    const result = await crawlSite(job, copy, access, run)
      .then(async (crawled) => {
        const host = await findServerDown(crawled, fetcher, run.signal);
        if (host) run.halt(`${host} stopped answering.`);
        return crawled;
      })
      .finally(close);
    let changes: SiteChanges | undefined;
    let cleared: { deleted: number; note?: string } = { deleted: 0 };
    let index: string | undefined;
    await haltOnDiskError(run, folder, async () => {
      const isComplete = !run.signal.aborted;
      if (job.clean && isComplete) cleared = await clearStale(copy, result, run.confirm);
      const presenceOf = isComplete && presenceIn(result, copy.records);
      if (presenceOf) {
        const again = extras.isWatched ? openRefetchClient(job, extras, result.crawl, run) : undefined;
        const refetch = again && { fetcher: again.fetch, signal: run.signal, emit: run.emit };
        changes = await tracker.finish(presenceOf, run.signal, refetch).finally(again?.close);
      }
      index = await finishCopy(copy, result, isComplete);
    });
    const { notes, ...problems } = problemsOf(result, hasCookies, run);
    const repaired = damaged - copy.damaged.size;
    const restored =
      repaired > 0 && `Restored ${count(repaired, 'damaged or edited file')}. The trash holds what was there.`;
    const { downloaded, unchanged } = result;
    return {
      ...{ downloaded, uploaded: 0, unchanged, deleted: cleared.deleted, bytes: limiter.bytes, ...problems },
      stopped: run.signal.aborted,
      index,
      warc,
      changes: changes && withReport(changes, folder),
      stopReason: [...haltReasons][0],
      notes: [...haltReasons, restored, ...notes, cleared.note].flatMap((note) => note || []),
    };
  } finally {
    copy.records.close();
    await copy.trash.close();
  }
}

function withReport({ at, ...lists }: SiteChanges, folder: string): MirrorSummary['changes'] {
  return { ...lists, report: hasChanges(lists) ? join(folder, reportPageOf(at)) : undefined };
}

async function openArchive(
  job: MirrorJob,
  copy: CopyFolder,
  isPersonal: boolean,
  run: HaltableContext,
): Promise<Archive | undefined> {
  const warcFile = job.warcFile ?? (job.warc ? join(copy.folder, WARC_NAME) : undefined);
  if (warcFile === undefined) return undefined;
  const { Archive } = await import('./warc/archive.ts');
  return new Archive(resolve(warcFile), copy, isPersonal, (why) => run.halt(why, 'always')).open();
}

function haltable(context: JobContext, onHalt: (why: string) => void): HaltableContext {
  const halting = new AbortController();
  const signal = AbortSignal.any([context.signal, halting.signal]);
  setMaxListeners(0, signal);
  function halt(why: string, report?: 'always'): void {
    if (report || !signal.aborted) onHalt(why);
    halting.abort();
  }
  return { ...context, signal, halt };
}

/**
 * The work that must wait for the end of the crawl. Gives the file that opens the copy. After a crawl that was stopped
 * the copy works too, with links to the live site for what it lacks.
 */
async function finishCopy(
  copy: CopyFolder,
  { starts, translator }: CrawlResult,
  isComplete: boolean,
): Promise<string | undefined> {
  await translator.correct(isComplete);
  const titled = starts.map(({ url }) => {
    // The title comes from the saved page, so that an unchanged update writes the same list.
    const entry = starts.length > 1 ? copy.records.resolve(url) : undefined;
    const page = entry && translator.readSaved(entry);
    return { url, title: page && titleOf(page) };
  });
  const index = await writeFrontPage(copy, titled);
  if (isComplete) copy.records.compact();
  else copy.records.flush();
  removeUnusedSources(copy.folder, copy.records);
  await copy.linkIndex.save(copy.records.entries.values());
  return index && join(copy.folder, index);
}
