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
  /** The highlighted page, and earlier ones that a killed run did not print. */
  readonly page?: string;
  readonly earlierPages?: readonly string[];
}

/** Prints a run. A change stays unreported until it is written out, so the next run prints what a killed one did not. */
export async function printWatchReport(
  results: Iterable<[ListedWatch, ListedResult]>,
  store: WatchStore,
  options: WatchReportOptions,
): Promise<void> {
  const unreported = new Map<string, UnreportedChange[]>();
  for await (const change of store.unreported.items((error) => warn(explain(error)))) {
    getOrCreate(unreported, change.watch, () => []).push(change);
  }
  const reported: UnreportedChange[] = [];
  const rows = Array.from(results, ([{ id, watch }, checked]): Row => {
    const row = { name: watch.name, url: watch.url, ...checked };
    const changes = unreported.get(id);
    if (!changes) return row;
    reported.push(...changes);
    const pages = changes.flatMap(({ page }) => (page ? store.pagePath(page) : []));
    const summary = changes.findLast((each) => each.summary)?.summary;
    const status = summary && checked.status !== 'failed' ? 'changed' : checked.status;
    const earlierPages = pages.length > 1 ? pages.slice(0, -1) : undefined;
    return { ...row, status, summary, page: pages.at(-1), earlierPages };
  });

  for (const { name, url, error, note } of rows) {
    if (note && !options.json) warn(`note     ${name}\n         ${note}`);
    if (error) warn(`failed   ${name === defaultName(url) ? url : `${name} (${url})`}\n         ${error}`);
  }
  if (options.json) printJson({ watches: rows });
  else printRows(rows, options);
  const writeError = await new Promise((done) => process.stdout.write('', done));
  if (!writeError) await Promise.all(reported.map((change) => store.unreported.remove(change)));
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
