import { join } from 'node:path';
import { folderOf, narrowed, withFolder } from '../../../../shared/job/browser-job.ts';
import type { Problem } from '../../../../shared/job/progress.ts';
import type { SavedJob } from '../../../../shared/job/saved-job.ts';
import { LIBRARY_FOLDER } from '../../../files/folders.ts';
import { realPlace } from '../../../files/paths.ts';
import { explain } from '../../../files/system-error.ts';
import { allowedPlace } from '../../../jobs/allowed-folders.ts';
import { newJobId, readJobs, withStore, writeJob } from '../../../jobs/store.ts';
import { parseWebutil } from '../../../webutil/parse.ts';
import type { Handler } from '../../handler.ts';

/** Nothing is run or scheduled, and a job that is there already is not added again. */
export const handle: Handler<'jobs.import'> = ({ fileName, text }) =>
  withStore(async () => {
    const drive = (letter: string): string => join(LIBRARY_FOLDER, letter);
    const { blocks } = parseWebutil(text, fileName, { folder: LIBRARY_FOLDER, drive });
    const known = new Set((await readJobs()).jobs.map(({ job }) => JSON.stringify(job)));
    const now = Date.now();
    const added: SavedJob[] = [];
    const notes: Problem[] = [];
    for (const block of blocks) {
      for (const [index, parsed] of block.jobs.entries()) {
        const name = block.jobs.length > 1 ? `${block.name} (${index + 1})` : block.name;
        const note = (reason: string): number => notes.push({ item: name, reason });
        const draft = narrowed(parsed);
        const job = withFolder(draft, realPlace(folderOf(draft)));
        if (known.has(JSON.stringify(job))) {
          note('It is here already.');
          continue;
        }
        await allowedPlace(folderOf(job)).catch((error) => note(explain(error)));
        if (block.condition) note(`It now runs when you say, whatever the flag ${block.condition.flag}.`);
        // The list shows the newest first, and so these in the file's order.
        added.push({ id: '', name, job, createdAt: now - added.length, everyMs: 0 });
      }
    }
    for (const saved of added) await writeJob(Object.assign(saved, { id: newJobId() }));
    return { added: added.map(({ id, name }) => ({ id, name })), notes };
  });
