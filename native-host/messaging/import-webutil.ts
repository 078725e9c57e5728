import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { groupsByKey } from '../../shared/group-by.ts';
import {
  type BrowserJob,
  folderOf,
  passwordOf,
  toBrowserJob,
  withFolder,
  withoutSecrets,
} from '../../shared/job/browser-job.ts';
import type { Problem } from '../../shared/job/progress.ts';
import type { SavedJob } from '../../shared/job/saved-job.ts';
import { formatServerUrl } from '../../shared/job/server-address.ts';
import { withoutLogin } from '../../shared/net/address.ts';
import type { ParamsOf, ResultOf } from '../../shared/protocol/method.ts';
import { LIBRARY_FOLDER } from '../files/folders.ts';
import { resolveSymlinks } from '../files/paths.ts';
import { explain } from '../files/system-error.ts';
import { shellQuote } from '../install/wrapper.ts';
import { resolveAllowedFolder } from '../jobs/allowed-folders.ts';
import { newJobId, readJobs, withJobsLock, writeJob } from '../jobs/store.ts';
import { parseWebutil } from '../webutil/parse.ts';

/** What a job copies, from where to where. */
function routeOf(job: BrowserJob): string {
  const remote = job.kind === 'mirror' ? job.urls.map(withoutLogin) : [job.server.host, job.remote];
  return JSON.stringify([folderOf(job), remote]);
}

/** JSON drops the fields that are undefined, as the store does. */
function isSameJob(a: BrowserJob, b: BrowserJob): boolean {
  const plain = (job: BrowserJob): unknown => JSON.parse(JSON.stringify(withoutSecrets(job)));
  return isDeepStrictEqual(plain(a), plain(b));
}

/** Nothing is run or scheduled. A job that is there already is not added again, even if it was edited since. */
export function importWebutil({ fileName, text }: ParamsOf<'jobs.import'>): Promise<ResultOf<'jobs.import'>> {
  return withJobsLock(async () => {
    const drive = (letter: string): string => join(LIBRARY_FOLDER, letter);
    const { blocks, log, debugLog } = parseWebutil(text, fileName, { folder: LIBRARY_FOLDER, drive });
    const imported = blocks.flatMap(({ name, jobs, condition }) =>
      jobs.map(toBrowserJob).map((job, index) => ({
        name: jobs.length > 1 ? `${name} (${index + 1})` : name,
        job: withFolder(job, resolveSymlinks(folderOf(job))),
        condition,
      })),
    );
    const stored = groupsByKey((await readJobs()).jobs, ({ job }) => routeOf(job));
    const onRoute = (job: BrowserJob): SavedJob[] => stored.get(routeOf(job)) ?? [];
    // The unchanged jobs are paired first, so that a new line of the file is not taken for an edit of one of them.
    const unchanged = imported.map(({ job }) => onRoute(job).find((saved) => isSameJob(saved.job, job)));
    const paired = new Set(unchanged);
    const now = Date.now();
    const added: SavedJob[] = [];
    const notes: Problem[] = [];
    for (const [index, { name, job, condition }] of imported.entries()) {
      const note = (reason: string): number => notes.push({ item: name, reason });
      const match = unchanged[index] ?? onRoute(job).find((saved) => saved.name === name && !paired.has(saved));
      if (match) {
        paired.add(match);
        const isSame = unchanged[index] && passwordOf(match.job) === passwordOf(job);
        note(isSame ? 'It is here already.' : 'It is here already, and keeps its own settings, which differ.');
        continue;
      }
      await resolveAllowedFolder(folderOf(job)).catch((error) => note(explain(error)));
      if (job.kind === 'sync' && job.server.protocol === 'sftp' && (job.server.identity || !job.server.password)) {
        const key = job.server.identity ? ` --identity ${shellQuote(job.server.identity)}` : '';
        note(`To let it use your SSH key, run this in a terminal: sitewake allow ${formatServerUrl(job.server)}${key}`);
      }
      if (condition) note(`It now runs when you say, whatever the flag ${condition.flag}.`);
      // The list shows the newest first, so falling times keep the order of the file.
      added.push({ id: '', name, job, createdAt: now - added.length, everyMs: 0 });
    }
    if (log || debugLog)
      notes.push({ item: fileName, reason: 'Its log files are not written. Each job shows its last run.' });
    for (const saved of added) await writeJob(Object.assign(saved, { id: newJobId() }));
    return { added: added.map(({ id, name }) => ({ id, name })), notes };
  });
}
