import './timeline.css';
import type { VNode } from 'preact';
import { count, formatBytes } from '../../../../shared/text/format.ts';
import type { VersionRange } from '../../../../shared/watch/history.ts';
import type { HistoryRow } from '../../../storage/tables/watches.ts';
import { storedBytes } from '../../../storage/watch/histories.ts';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { formatDateTime } from '../../../ui/time.tsx';
import { goTo, hrefTo } from '../../route.ts';

function RadioCell({ label, ...radio }: { name: string; label: string; checked: boolean; onChange(): void }): VNode {
  return (
    <td>
      <input type="radio" aria-label={label} {...radio} />
    </td>
  );
}

/** Every kept version, the newest first. Any two can be compared. */
export function Timeline({ history, range: { from, to } }: { history: HistoryRow; range: VersionRange }): VNode {
  const { id, versions } = history;
  const rows = versions.map(({ at, summary, minor }, index) => {
    const withoutChange = minor ? count(minor, 'minor difference') : 'Nothing that counts';
    const moment = formatDateTime(at);
    const [earlier = at, later = at] = [versions[index - 1]?.at, versions[index + 1]?.at];
    const compareFrom = (): void => goTo('changes', id, at, at < to ? to : later);
    const compareTo = (): void => goTo('changes', id, at > from ? from : earlier, at);
    return (
      <tr key={at} class={(at > from && at <= to) || at === to ? 'compared' : undefined}>
        <RadioCell name="from" label={`From ${moment}`} checked={at === from} onChange={compareFrom} />
        <RadioCell name="to" label={`To ${moment}`} checked={at === to} onChange={compareTo} />
        <td>
          <a href={hrefTo('changes', id, earlier, at)} aria-current={at === to || undefined}>
            {moment}
            <span class="hint clamped">{summary || (index === 0 ? 'The oldest copy' : withoutChange)}</span>
          </a>
        </td>
      </tr>
    );
  });
  return (
    <aside class="timeline" aria-label="Timeline">
      <table>
        <thead>
          <tr>
            <th>From</th>
            <th>To</th>
            <th>Version</th>
          </tr>
        </thead>
        <tbody ref={useRowNavigation('a')}>{rows.reverse()}</tbody>
      </table>
      <p class="hint">
        {count(versions.length, 'version')}, {formatBytes(storedBytes(history))}
      </p>
    </aside>
  );
}
