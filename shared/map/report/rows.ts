import { FAULT_KINDS, type Fault, type FaultSource } from './faults.ts';

/** One fault on one page. */
export type FaultRow = Omit<Fault, 'sources'> & FaultSource;

export const REPORT_COLUMNS = {
  kind: 'Fault',
  url: 'Address',
  problem: 'What happened',
  page: 'On page',
  text: 'Link text',
} as const;
export type ReportColumn = keyof typeof REPORT_COLUMNS;

/** A fault that no page holds, such as an orphan, has one row with an empty `page`. */
export function rowsOf(faults: readonly Fault[]): FaultRow[] {
  return faults.flatMap(({ sources, ...fault }) =>
    (sources.length > 0 ? sources : [{ page: '', text: '' }]).map((source) => ({ ...fault, ...source })),
  );
}

/** Rows that are equal in that column keep their order. Kinds sort by how grave they are. */
export function sortedRows(rows: readonly FaultRow[], column: ReportColumn, isDescending = false): FaultRow[] {
  const kinds = Object.keys(FAULT_KINDS);
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const order = (a: FaultRow, b: FaultRow): number =>
    column === 'kind' ? kinds.indexOf(a.kind) - kinds.indexOf(b.kind) : compare(a[column], b[column]);
  return rows.toSorted((a, b) => (isDescending ? order(b, a) : order(a, b)));
}
