import { join } from 'node:path';
import type { CopyFolder } from '../copy/copy-folder.ts';
import { writeFrontPage } from '../copy/front-page.ts';
import type { CrawlResult } from './summary.ts';

/**
 * The work that must wait for the end of the crawl. Gives the file that opens the copy. After a crawl that was stopped
 * the copy works too, with links to the live site for what it lacks.
 */
export async function finishCopy(
  copy: CopyFolder,
  { starts, translator }: CrawlResult,
  isComplete: boolean,
): Promise<string | undefined> {
  await translator.correct(isComplete);
  const titled = starts.map(({ url }) => {
    // The title comes from the saved page, so that an unchanged update writes the same list.
    const entry = starts.length > 1 ? copy.records.resolve(url) : undefined;
    return { url, title: entry && translator.readSaved(entry)?.title };
  });
  const index = await writeFrontPage(copy, titled);
  if (isComplete) copy.records.compact();
  else copy.records.flush();
  return index && join(copy.folder, index);
}
