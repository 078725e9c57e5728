import { getOrCreate } from '../../../shared/get-or-create.ts';
import { count } from '../../../shared/text/format.ts';
import type { CheckStatus } from '../../../shared/watch/check/outcome.ts';
import { defaultName } from '../../../shared/watch/new-watch.ts';
import { explain } from '../../files/system-error.ts';
import type { ListedResult } from '../../watch/check-listed.ts';
import type { ListedWatch } from '../../watch/list/list-file.ts';
import type { UnreportedChange, WatchStore } from '../../watch/store/store.ts';
import { printJson, printLine, warn } from './print.ts';

export interface WatchReportOptions {
  readonly json?: boolean;
  readonly quiet?: boolean;
}

interface Row extends ListedResult {
  readonly name: string;
  readonly url: string;
  readonly summary?: string;
  /** The highlighted page, and those before it that a killed run never got to name. */
  readonly page?: string;
  readonly earlierPages?: readonly string[];
}

/** Prints a run. A change counts as told only once it is out, so the next run tells what a killed one could not. */
export async function printWatchReport(
  results: Iterable<[ListedWatch, ListedResult]>,
  store: WatchStore,
  options: WatchReportOptions,
): Promise<void> {
  const unreported = new Map<string, UnreportedChange[]>();
  for await (const news of store.unreported.items((error) => warn(explain(error)))) {
    getOrCreate(unreported, news.watch, () => []).push(news);
  }
  const told: UnreportedChange[] = [];
  const rows = Array.from(results, ([{ id, watch }, checked]): Row => {
    const row = { name: watch.name, url: watch.url, ...checked };
    const news = unreported.get(id);
    if (!news) return row;
    told.push(...news);
    const pages = news.flatMap(({ page }) => (page ? store.pagePath(page) : []));
    const summary = news.findLast((each) => each.summary)?.summary;
    const status = summary && checked.status !== 'failed' ? 'changed' : checked.status;
    const earlierPages = pages.length > 1 ? pages.slice(0, -1) : undefined;
    return { ...row, status, summary, page: pages.at(-1), earlierPages };
  });

  for (const { name, url, error } of rows) {
    if (error) warn(`failed   ${name === defaultName(url) ? url : `${name} (${url})`}\n         ${error}`);
  }
  if (options.json) printJson({ watches: rows });
  else printRows(rows, options);
  const unwritten = await new Promise((done) => process.stdout.write('', done));
  if (!unwritten) await Promise.all(told.map((news) => store.unreported.remove(news)));
}

function printRows(rows: readonly Row[], { quiet }: WatchReportOptions): void {
  for (const { name, status, summary, page, earlierPages = [] } of rows) {
    if (!summary && !page) continue;
    const lines = [summary, ...earlierPages, page].filter(Boolean);
    printLine([`${summary ? 'changed' : status.padEnd(7)}  ${name}`, ...lines].join('\n         '));
  }
  if (quiet) return;
  for (const { name, volatile = [] } of rows) {
    if (volatile.length === 0) continue;
    const more = volatile.length > 1 ? ` (and ${count(volatile.length - 1, 'more address', 'more addresses')})` : '';
    printLine(`volatile ${name}\n         The * differs on every fetch and does not count: ${volatile[0]}${more}`);
  }
  const tally = (['changed', 'new', 'same', 'failed'] satisfies CheckStatus[])
    .map((status) => ({ status, amount: rows.filter((row) => row.status === status).length }))
    .flatMap(({ status, amount }) => (amount > 0 ? count(amount, status, status) : []));
  printLine(`Checked ${count(rows.length, 'page')}${tally.length > 0 ? `: ${tally.join(', ')}` : ''}.`);
}
