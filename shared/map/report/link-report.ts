import { count } from '../../text/format.ts';
import { countPages, type MapPage } from '../site-map.ts';
import { type Fault, type FaultKind, faultsOf } from './faults.ts';

export interface LinkReport {
  readonly start: string;
  /** The counts, as a sentence. */
  readonly summary: string;
  readonly faults: readonly Fault[];
}

const COUNTED: readonly (readonly [FaultKind, one: string, many?: string])[] = [
  ['anchor', 'missing anchor'],
  ['insecure', 'insecure part'],
  ['redirect', 'redirect'],
  ['orphan', 'orphan'],
  ['blocked', 'blocked', 'blocked'],
];

/** `ignored` is how many addresses IGNORE.TXT left out. */
export function linkReportOf(pages: readonly MapPage[], ignored = 0): LinkReport {
  const faults = faultsOf(pages);
  return { start: pages[0]?.url ?? '', summary: summaryOf(pages, faults, ignored), faults };
}

/** Such as `12 pages, 40 links, 1 broken link, 2 addresses not checked.` */
function summaryOf(pages: readonly MapPage[], faults: readonly Fault[], ignored: number): string {
  const { read, resources, links, broken, unread, unchecked } = countPages(pages);
  const parts = [
    count(read, 'page'),
    resources > 0 && count(resources, 'resource'),
    count(links, 'link'),
    broken > 0 ? count(broken, 'broken link') : isUnfinished(pages) ? 'none found broken so far' : 'none broken',
    ...COUNTED.map(([kind, one, many]) => {
      const { length } = faults.filter((fault) => fault.kind === kind);
      return length > 0 && count(length, one, many);
    }),
    unread + unchecked > 0 && count(unread + unchecked, 'address not checked', 'addresses not checked'),
    ignored > 0 && count(ignored, 'skipped by IGNORE.TXT', 'skipped by IGNORE.TXT'),
  ];
  return `${parts.filter(Boolean).join(', ')}.`;
}

export const UNFINISHED = 'The site did not answer for every address, so the check is not complete.';

/** Part of the site did not answer, or the connection was lost. */
export function isUnfinished(pages: readonly MapPage[]): boolean {
  return pages.some(({ unfinished }) => unfinished);
}
