import './watch.css';
import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { volatilePatterns } from '../../../shared/watch/state.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';

/** Shows the parts of addresses that a watch leaves out because they differ on every fetch. */
export function VolatileAddressesNote({ row }: { row: WatchRow }): VNode | null {
  const patterns = volatilePatterns(row.state, Date.now());
  if (patterns.length === 0) return null;
  return (
    <details class="hint volatile-addresses">
      <summary>{count(patterns.length, 'address differs', 'addresses differ')} on every visit</summary>
      <p>The parts marked * do not count. They are tested again after a week.</p>
      {patterns.map((pattern) => (
        <code key={pattern} class="clipped" title={pattern}>
          {pattern}
        </code>
      ))}
    </details>
  );
}
