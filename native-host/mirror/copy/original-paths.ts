import { canonicalUrl } from '../../../shared/crawl/canonical-url.ts';
import { CopyRecords } from './records.ts';

/** Gives the file, from the copy's folder, that holds what the site served at a path such as `/list?page=2`. */
export async function originalPaths(folder: string): Promise<(pathAndQuery: string) => string | undefined> {
  const records = await new CopyRecords(folder).load();
  return (pathAndQuery) => {
    // A script often adds a query only to get past caches.
    for (const path of [pathAndQuery, pathAndQuery.replace(/\?.*/s, '')]) {
      for (const scheme of ['https', 'http']) {
        const found = records.resolve(canonicalUrl(`${scheme}://${records.head?.home}${path}`));
        if (found) return found.path;
      }
    }
    return undefined;
  };
}
