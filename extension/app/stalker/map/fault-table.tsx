import { ArrowDown, ArrowUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { originOf, pathOf } from '../../../../shared/crawl/scope.ts';
import { FAULT_KINDS, type FaultKind } from '../../../../shared/map/report/faults.ts';
import { type FaultRow, REPORT_COLUMNS, type ReportColumn, sortedRows } from '../../../../shared/map/report/rows.ts';
import { isDrawn } from '../../../../shared/map/site-map.ts';
import { withoutFragment } from '../../../../shared/net/address.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';
import { siteMap } from '../crawl/session.ts';

const TONES: Partial<Record<FaultKind, string>> = { broken: 'bad', anchor: 'warn', insecure: 'warn' };

interface FaultTableProps {
  readonly rows: readonly FaultRow[];
  readonly start: string;
  onVisit(index: number): void;
}

export function FaultTable({ rows, start, onVisit }: FaultTableProps): VNode {
  const [{ by, isDescending }, setOrder] = useState({ by: 'kind' as ReportColumn, isDescending: false });
  const [shown, more] = useShowMore(useMemo(() => sortedRows(rows, by, isDescending), [rows, by, isDescending]));
  const list = useRowNavigation('tr');
  const short = (url: string): string => (originOf(url) === originOf(start) ? pathOf(url) : url);
  const [direction, arrow] = isDescending ? (['descending', ArrowDown] as const) : (['ascending', ArrowUp] as const);

  /** An address without a circle shows the page that holds it. */
  function visit({ url, page }: FaultRow): (() => void) | undefined {
    const map = siteMap.value;
    const found = [withoutFragment(url), page].map((each) => map.find(each)).find((each) => each && isDrawn(each));
    return found && ((): void => onVisit(map.indexOf(found.url)));
  }

  return (
    <div class="fault-table">
      <table>
        <thead>
          <tr>
            {(Object.keys(REPORT_COLUMNS) as ReportColumn[]).map((column) => (
              <th key={column} scope="col" aria-sort={column === by ? direction : undefined}>
                <Button
                  label={REPORT_COLUMNS[column]}
                  icon={column === by ? arrow : undefined}
                  iconSize={13}
                  class="bare"
                  onClick={() => setOrder({ by: column, isDescending: column === by && !isDescending })}
                />
              </th>
            ))}
          </tr>
        </thead>
        <tbody ref={list}>
          {shown.map((row) => (
            <tr key={`${row.kind} ${row.url} ${row.page} ${row.via}`}>
              <td>
                <span class={`badge ${TONES[row.kind] ?? ''}`}>{FAULT_KINDS[row.kind]}</span>
              </td>
              <td>
                {visit(row) ? (
                  <Button label={short(row.url)} class="bare" title="Show it on the map" onClick={visit(row)} />
                ) : (
                  <PageLink url={row.url} text={short(row.url)} />
                )}
                {row.via && <p class="muted">linked as {short(row.via)}</p>}
              </td>
              <td>{row.problem}</td>
              <td>{row.page && <PageLink url={row.page} text={short(row.page)} />}</td>
              <td>{row.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </div>
  );
}

function PageLink({ url, text }: { url: string; text: string }): VNode {
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}
