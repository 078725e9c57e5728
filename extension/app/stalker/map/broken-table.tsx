import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { brokenLinks, type MapPage, type Referrer } from '../../../../shared/map/site-map.ts';
import { displayName } from '../../../../shared/stash/stash.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';

interface BrokenTableProps {
  readonly pages: readonly MapPage[];
  onVisit(page: MapPage): void;
  onClose(): void;
}

export function BrokenTable({ pages, onVisit, onClose }: BrokenTableProps): VNode {
  const [rows, more] = useShowMore(useMemo(() => brokenLinks(pages), [pages]));
  const list = useRowNavigation('tr');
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
          {rows.map(({ page, referrers }) => (
            <tr key={page.url}>
              <td>
                <Button label={page.url} class="bare" title="Show it on the map" onClick={() => onVisit(page)} />
              </td>
              <td>{page.problem}</td>
              <td>
                <Referrers referrers={referrers} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </Dialog>
  );
}

function Referrers({ referrers }: { referrers: readonly Referrer[] }): VNode {
  const [shown, more] = useShowMore(referrers, 4);
  return (
    <>
      {shown.map(({ page: { url, title }, via }) => (
        <p key={`${url} ${via}`}>
          <a href={url} title={title} target="_blank" rel="noreferrer">
            {displayName({ url })}
          </a>
          {via && <span class="muted">as {via}</span>}
        </p>
      ))}
      {more}
    </>
  );
}
