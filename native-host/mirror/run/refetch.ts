import type { Crawl, Visit } from '../../../shared/crawl/crawl.ts';
import type { UrlRecord } from '../copy/records.ts';
import type { LinkTranslator } from '../translate/link-translator.ts';
import type { CopyWriter } from './copy-writer.ts';
import { isRefusal, type VisitFailure } from './problems.ts';

/** What an update learns only at its end: that some pages must be fetched although they have not changed. */
export interface Round {
  readonly crawl: Crawl;
  readonly store: CopyWriter;
  readonly translator: LinkTranslator;
  readonly failures: Map<Visit, VisitFailure>;
  /** Waits for all that was set off. */
  settle(): Promise<void>;
}

/** The pages that an interrupted run saved come last, so that each run first gets what the copy lacks. */
export function checkPostponed(round: Round, visits: readonly Visit[]): Promise<void> {
  for (const visit of visits) round.store.insisted.set(visit, 'fetch');
  return repeat(round, visits);
}

/** A site may set its cookies only along with a whole page, which an update does not ask for. */
export async function retryWithCookies(round: Round): Promise<void> {
  const { store, failures } = round;
  const refused = [...failures].flatMap(([visit, failure]) => (isRefusal(failure) ? visit : []));
  if (refused.length === 0) return;
  const outcomes = [...store.outcomes];
  // What has always been refused is no reason to download anything from an unchanged site.
  if (!refused.some((visit) => store.hasCopy(visit)) && outcomes.every(([, outcome]) => outcome === 'unchanged'))
    return;
  const setters = outcomes.flatMap(([entry, outcome]) =>
    outcome === 'unchanged' && entry.file?.setsCookie ? entry : [],
  );
  if (setters.length === 0) return;
  await insistOn(round, setters, 'fetch');
  await repeat(round, refused);
}

/** Only a page's source tells which of its links to a file went through a redirect that has `abandoned` it. */
export async function followMovedRedirects(round: Round, abandoned: ReadonlySet<string>): Promise<void> {
  if (abandoned.size === 0) return;
  const outdated = [...round.store.outcomes.keys()].filter(
    (entry) =>
      entry.file?.links === 'translated' &&
      round.translator.readBack(entry)?.links.some(({ url }) => abandoned.has(url)),
  );
  await insistOn(round, outdated, 'rewrite');
}

function insistOn(round: Round, entries: readonly UrlRecord[], how: 'fetch' | 'rewrite'): Promise<void> {
  const visits = entries.flatMap(({ url }) => round.crawl.find(url) ?? []);
  for (const visit of visits) round.store.insisted.set(visit, how);
  return repeat(round, visits);
}

function repeat({ crawl, failures, settle }: Round, visits: readonly Visit[]): Promise<void> {
  for (const visit of visits) {
    if (crawl.repeat(visit)) failures.delete(visit);
  }
  return settle();
}
