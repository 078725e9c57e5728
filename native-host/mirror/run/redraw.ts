import type { Crawl } from '../../../shared/crawl/crawl.ts';
import type { Visit } from '../../../shared/crawl/visit.ts';
import { isHtmlType } from '../../../shared/html/snapshot.ts';
import type { SavedFile, UrlRecord } from '../copy/records.ts';
import type { LinkTranslator } from '../translate/link-translator.ts';
import type { CopyWriter, Refetch } from './copy-writer.ts';

interface IdleRun {
  readonly crawl: Crawl;
  readonly writer: CopyWriter;
  readonly translator: LinkTranslator;
  readonly failures: ReadonlyMap<Visit, unknown>;
  /** Fetches visits once more, and waits until the crawl is idle. */
  refetch(visits: readonly Visit[], how?: Refetch): Promise<void>;
}

/** Draws the pages of an update that need it although their source is unchanged. */
export async function redraw(run: IdleRun): Promise<void> {
  if (!run.crawl.drawing) return;
  await drawEarlierCopy(run);
  await redrawChangedInputs(run);
}

/** The scripts and data that a saved page was drawn from. */
export function inputsOf(file: SavedFile | undefined): string[] {
  const parts = file?.drawing?.parts ?? [];
  return parts.flatMap(({ url, kind }) => (kind === 'file' || kind === 'script' || kind === 'module' ? url : []));
}

/** A copy that was made without drawing is looked at once. Its start pages tell whether the others need it. */
async function drawEarlierCopy({ crawl, writer, translator, refetch }: IdleRun): Promise<void> {
  const isUnchecked = (entry: UrlRecord): boolean =>
    isHtmlType(entry.file?.type ?? '') &&
    !entry.file?.drawing &&
    !entry.file?.scriptsChecked &&
    Boolean(translator.readSaved(entry)?.scripts.length);
  const visitsOf = (entries: UrlRecord[]): Visit[] =>
    entries.filter(isUnchecked).flatMap(({ url }) => crawl.find(url) ?? []);
  const starts = visitsOf([...writer.unchanged].filter(({ url }) => crawl.find(url)?.named));
  if (starts.length === 0) return;
  await refetch(starts, 'compare');
  if (crawl.drawing?.report.drawn) await refetch(visitsOf([...writer.unchanged]), 'compare');
}

async function redrawChangedInputs({ crawl, writer, failures, refetch }: IdleRun): Promise<void> {
  const changed = new Set([...writer.downloaded, ...failures.keys()].map(({ url }) => url));
  const inputs = new Set<Visit | undefined>();
  for (const { url, file } of writer.unchanged) {
    const own = file?.drawing?.holds === 'drawn' ? inputsOf(file).filter((input) => changed.has(input)) : [];
    const visit = own.length > 0 && crawl.find(url);
    if (visit) crawl.drawing?.redraw(visit);
    for (const input of own) inputs.add(crawl.find(input));
  }
  if (inputs.size === 0) return;
  await refetch([]);
  // Without the headers that the page sends, the crawl may have got another reply than the page does.
  await refetch([...inputs].flatMap((visit) => (visit && crawl.drawing?.requests.replyFor(visit) ? visit : [])));
}
