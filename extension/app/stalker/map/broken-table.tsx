import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { brokenLinks, type Holder, type MapPage } from '../../../../shared/map/site-map.ts';
import { nameOf } from '../../../../shared/stash/stash.ts';
import { Dialog } from '../../../ui/dialog.tsx';
import { usePortion } from '../../../ui/use-portion.tsx';
import { useRows } from '../../../ui/use-rows.ts';

interface BrokenTableProps {
  readonly pages: readonly MapPage[];
  onVisit(page: MapPage): void;
  onClose(): void;
}

export function BrokenTable({ pages, onVisit, onClose }: BrokenTableProps): VNode {
  const [rows, more] = usePortion(useMemo(() => brokenLinks(pages), [pages]));
  const list = useRows('tr');
  return (
    <Dialog title="Broken links" onClose={onClose}>
      <table class="broken-table">
        <thead>
          <tr>
            <th>Address</th>
            <th>What happened</th>
            <th>Linked from</th>
          </tr>
        </thead>
        <tbody ref={list}>
          {rows.map(({ page, holders }) => (
            <tr key={page.url}>
              <td>
                <button type="button" title="Show it on the map" onClick={() => onVisit(page)}>
                  {page.url}
                </button>
              </td>
              <td>{page.problem}</td>
              <td>
                <Holders holders={holders} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Dialog>
  );
}

function Holders({ holders }: { holders: readonly Holder[] }): VNode {
  const [shown, more] = usePortion(holders, 4);
  return (
    <>
      {shown.map(({ page: { url, title }, via }) => (
        <p key={`${url} ${via}`}>
          <a href={url} title={title} target="_blank" rel="noreferrer">
            {nameOf({ url })}
          </a>
          {via && <span class="muted">as {via}</span>}
        </p>
      ))}
      {more}
    </>
  );
}
