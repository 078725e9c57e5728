import { DAY } from '../../../../shared/text/duration.ts';
import { codeOf } from '../../../../shared/trouble.ts';
import { roomForSheets } from '../../../../shared/watch/history.ts';
import { collectSheets, fetchSheet } from '../../../../shared/watch/style-sheets.ts';
import { browserFetcher } from '../../../net/browser-fetcher.ts';
import type { SheetRow, SheetUse } from '../../../storage/tables/style-sheets.ts';
import { commit } from '../../../storage/watch/histories.ts';
import { historyCap } from '../../../storage/watch/settings.ts';
import { findSnapshot } from '../../../storage/watch/snapshots.ts';
import { fitSheets, loadSheets, packSheet, replaceSheets } from '../../../storage/watch/style-sheets.ts';
import { getStoredWatch } from '../../../storage/watch/watches.ts';
import { withKeepAlive } from '../../core/alarm.ts';
import { sessionFetcher } from '../../core/session-fetcher.ts';
import { afterQueuedChecks, announceSoon } from '../pace.ts';

const FETCHERS = { withSession: sessionFetcher, anonymous: browserFetcher({ cookies: false }) };
/** Asking again would not help. */
const LASTING_FAILURES = ['no-access', 'too-large', 'redirect-blocked', 'redirect-hidden'];

/** Keeps the style sheets of a watch's newest version. No check waits for this, and none fails by it. */
export function keepSheetsSoon(id: string, url: string): void {
  // One request at a time to a site, beside those of its checks.
  const keep = (): Promise<void> => navigator.locks.request(`sheets ${new URL(url).host}`, () => keepSheets(id));
  withKeepAlive(() => afterQueuedChecks(url).then(keep)).catch(console.warn);
}

async function keepSheets(id: string): Promise<void> {
  const { row, secrets = {}, history } = (await getStoredWatch(id)) ?? {};
  const at = history?.versions.at(-1)?.at;
  if (!row || at === undefined || history?.styledAt === at) return;
  const [page, known, cap] = await Promise.all([findSnapshot(id, at), loadSheets(id, at), historyCap.get()]);
  if (!page) return;

  const uses: SheetUse[] = [];
  const rows: SheetRow[] = [];
  let isComplete = true;
  await collectSheets(page, async (url) => {
    const kept = known.get(url);
    // A page whose bytes differ at every check would otherwise cost all its sheets each time.
    const isRecent = kept && Date.now() - kept.fetchedAt < DAY;
    const css = isRecent
      ? undefined
      : await fetchSheet(url, { watch: row.watch, secrets }, page.url, FETCHERS).catch((error) => {
          isComplete &&= LASTING_FAILURES.includes(codeOf(error) ?? '');
          return undefined;
        });
    if (css !== undefined) {
      const sheet = await packSheet(css);
      rows.push(sheet);
      uses.push({ id, at, url, hash: sheet.hash, size: sheet.gzip.length, fetchedAt: Date.now() });
    } else if (kept) uses.push({ id, at, url, hash: kept.hash, size: kept.size, fetchedAt: kept.fetchedAt });
    return css ?? kept?.css;
  });

  await commit(async (tx) => {
    const current = await tx.objectStore('histories').get(id);
    if (!current?.versions.some((version) => version.at === at)) return;
    await replaceSheets(tx, [id, at], uses, rows);
    const sheetBytes = await fitSheets(tx, current, roomForSheets(current, cap));
    await tx.objectStore('histories').put({ ...current, sheetBytes, styledAt: isComplete ? at : undefined });
  });
  if (rows.length > 0) announceSoon(id);
}
