import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type Comparison, compareSnapshots } from '../../../shared/diff/compare.ts';
import { standalonePage } from '../../../shared/diff/show/standalone.ts';
import { summarize } from '../../../shared/diff/show/summary.ts';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import { isHtmlType, type Snapshot } from '../../../shared/html/snapshot.ts';
import {
  changeKeys,
  groupChanges,
  onlyChanges,
  RepeatedEdits,
  summarizeShared,
} from '../../../shared/job/shared-changes.ts';
import { hasChanges, type PageChange, type SiteChanges } from '../../../shared/job/site-changes.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { readLinks, titleOf } from '../../../shared/links/find-links.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { unlessEmpty } from '../../../shared/unless-empty.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import { contentHashOf } from '../copy/integrity.ts';
import { reportPage } from './report-page.ts';
import { commitReport, discardReport, reportFolderOf, reportPageOf, reportTimes } from './reports.ts';
import { withCopyAddresses, withSiteAddresses } from './site-addresses.ts';
import type { RefetchContext } from './volatile-parts.ts';

/** The addresses that an update has touched. */
export interface TouchedPages {
  readonly added: readonly string[];
  readonly removed: readonly string[];
  /** Their bytes differ, which may be only noise. */
  readonly replaced: readonly string[];
  /** The file with a page's version before the update, if it was replaced or cleared away. */
  earlierOf(url: string): string | undefined;
}

/** Further pages of one report open without highlights. */
const MAX_HIGHLIGHTED = 1000;
/** Each waits a moment between its fetches. The crawl's pacing limits the requests themselves. */
const REFETCHED_AT_ONCE = 16;
const NOT_COMPARED = 'The file was replaced.';

/**
 * Compares the pages, and writes a report if a reader would see a difference. With `refetch`, what differs at each
 * fetch is no difference. Undefined when it is stopped.
 */
export async function reportChanges(
  copy: CopyFolder,
  { added, removed, replaced, earlierOf }: TouchedPages,
  signal: AbortSignal,
  refetch?: RefetchContext,
): Promise<SiteChanges | undefined> {
  const { folder, records } = copy;
  // The clock may have been set back.
  const at = Math.max(Date.now(), ((await reportTimes(folder))[0] ?? 0) + 1);
  const fileOf = (url: string): string | undefined => {
    const { file, path } = records.entryFor(url);
    return file && path && join(folder, path);
  };
  const fits = (file?: string): file is string => file !== undefined && statSync(file).size <= LIMITS.pageBytes;
  let written = 0;
  const volatile = refetch && (await new (await import('./volatile-parts.ts')).VolatileParts(folder, refetch).open());
  const versionIn = (file: string, url: string): Snapshot =>
    withSiteAddresses(copy, records.entryFor(url), readFileSync(file));

  /** Undefined for a file that is too large to compare, or cannot be read. */
  async function compare(url: string, newer = fileOf(url)): Promise<Comparison | undefined> {
    await setImmediate();
    const older = earlierOf(url);
    if (!fits(older) || !fits(newer)) return undefined;
    try {
      return await compareSnapshots(versionIn(older, url), versionIn(newer, url), volatile?.rulesFor(url));
    } catch (error) {
      if (error instanceof Trouble) return undefined;
      throw error;
    }
  }

  function highlight(url: string, comparison: Comparison | undefined): string | undefined {
    if (!comparison || written >= MAX_HIGHLIGHTED) return undefined;
    const path = `${reportFolderOf(at)}/${++written}.html`;
    // The focus scrolls to the first change without a script.
    const html = standalonePage(comparison).replace(/ data-sitewake-change="\d+"/, '$& tabindex="-1" autofocus');
    writeFileSync(join(folder, path), withCopyAddresses(copy, html, url, path));
    return path;
  }

  function describe(url: string): PageChange {
    const entry = records.entryFor(url);
    const file = fileOf(url) ?? earlierOf(url);
    const isHtml = entry.file ? isHtmlType(entry.file.type) : /\.html?$/.test(entry.path ?? '');
    const contentType = entry.file?.links === 'served' ? entry.file.type : 'text/html';
    const title = isHtml && fits(file) && titleOf(readLinks({ bytes: readFileSync(file), contentType, url }));
    return { url, title: title || basename(entry.path ?? '') || url, path: entry.file && entry.path };
  }

  const keysOf = async (url: string): Promise<string[] | undefined> => {
    const comparison = await compare(url);
    return comparison && changeKeys(comparison);
  };

  /** Takes out of a page's changes what proves to be volatile. False if nothing did. */
  async function dropVolatile(url: string): Promise<boolean> {
    const [older, newer] = [earlierOf(url), fileOf(url)];
    if (signal.aborted || !older || !newer || !isHtmlType(records.entryFor(url).file?.type ?? '')) return false;
    if (!(await volatile?.learn(url, () => [versionIn(older, url), versionIn(newer, url)]))) return false;
    const keys = await keysOf(url);
    if (keys?.length === 0) keysByPage.delete(url);
    else if (keys) keysByPage.set(url, keys);
    return true;
  }

  const edits = new RepeatedEdits();
  const keysByPage = new Map<string, readonly string[]>();
  const changed: PageChange[] = [];
  for (const url of replaced.toSorted()) {
    if (signal.aborted) return undefined;
    const [older, newer] = [earlierOf(url), fileOf(url)];
    const keys =
      fits(older) && fits(newer) && !volatile?.rulesFor(url)
        ? await edits.keysOf(readFileSync(older, 'latin1'), readFileSync(newer, 'latin1'), () => keysOf(url))
        : await keysOf(url);
    if (keys?.length) keysByPage.set(url, keys);
    else if (!keys && older && newer && (await contentHashOf(older)) !== (await contentHashOf(newer))) {
      changed.push({ ...describe(url), summary: NOT_COMPARED });
    }
  }
  if (volatile && keysByPage.size > 0) {
    const limit = pLimit(REFETCHED_AT_ONCE);
    const asked = new Map<string, Promise<boolean>>();
    const ask = (url: string): Promise<boolean> => getOrCreate(asked, url, () => limit(dropVolatile, url));
    // One page answers for all that share a change, so a new menu does not cost 500 pages again.
    await Promise.all(
      groupChanges(keysByPage).map(async ({ pages: [url, ...others], keys }) => {
        const wasVolatile = (await ask(url)) && [...keys].some((key) => !keysByPage.get(url)?.includes(key));
        if (wasVolatile) await Promise.all(others.map(ask));
      }),
    );
    await volatile.save();
  }
  mkdirSync(join(folder, reportFolderOf(at)), { recursive: true });
  // Comparing again costs less than holding every page's tree until it is known which changes are shared.
  for (const { pages, keys } of groupChanges(keysByPage)) {
    if (signal.aborted) break;
    const [url, ...others] = pages;
    const whole = await compare(url);
    const comparison = whole && onlyChanges(whole, keys);
    const summary = comparison ? (others.length > 0 ? summarizeShared : summarize)(comparison) : NOT_COMPARED;
    const alsoOn = unlessEmpty(others);
    changed.push({ ...describe(url), summary, highlighted: highlight(url, comparison), alsoOn });
  }
  const gone: PageChange[] = [];
  for (const url of removed.toSorted()) {
    const lastVersion = fileOf(url) || signal.aborted ? undefined : await compare(url, earlierOf(url));
    const movedTo = records.entryFor(url).to;
    gone.push({
      ...describe(url),
      summary: movedTo && `It has moved to ${movedTo}`,
      highlighted: highlight(url, lastVersion),
    });
  }
  const changes = { at, added: added.toSorted().map(describe), changed, removed: gone };
  if (signal.aborted || !hasChanges(changes)) {
    await discardReport(folder, at);
    return signal.aborted ? undefined : changes;
  }
  writeFileSync(join(folder, reportPageOf(at)), reportPage(changes, records.head?.home ?? ''));
  await commitReport(folder, changes);
  return changes;
}
