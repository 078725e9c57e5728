import type { VNode } from 'preact';
import type { Change } from '../../../../shared/diff/change.ts';
import { count, shorten } from '../../../../shared/text/format.ts';

const MAX_LISTED = 50;

/** Lists what differs between the two compared versions but does not count. */
export function MinorChangeList({ minor }: { minor: readonly Change[] }): VNode | null {
  if (minor.length === 0) return null;
  return (
    <details class="minor-changes">
      <summary>{count(minor.length, 'minor difference')}, which raised no alert</summary>
      <ul>
        {minor.slice(0, MAX_LISTED).map(({ before, after }, index) => (
          <li key={index}>
            {before && before !== after && <del>{shorten(before, 400)}</del>}
            {after && <span>{shorten(after, 400)}</span>}
          </li>
        ))}
        {minor.length > MAX_LISTED && <li>And {count(minor.length - MAX_LISTED, 'more', 'more')}.</li>}
      </ul>
    </details>
  );
}
