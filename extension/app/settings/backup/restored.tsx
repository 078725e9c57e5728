import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { BackupRow } from '../../../../shared/backup-format.ts';
import { isWebUrl } from '../../../../shared/net/address.ts';
import { count } from '../../../../shared/text/format.ts';
import { askSiteAccess } from '../../../messages/site-access.ts';
import type { PluckRow } from '../../../storage/tables/plucks.ts';
import type { WatchRow } from '../../../storage/tables/watches.ts';
import { Button } from '../../../ui/controls/button.tsx';

const COUNTED = [
  ['watches', 'watch', 'watches'],
  ['histories', 'watch’s history', 'watches’ histories'],
  ['plucks', 'Daily page target', 'Daily page targets'],
  ['pluckResults', 'target’s items', 'targets’ items'],
  ['stashes', 'stash', 'stashes'],
  ['settings', 'setting', 'settings'],
] as const;

/** What a restore added. Permissions do not travel with a backup, so it offers to ask for them at once. */
export function Restored({ rows }: { rows: readonly BackupRow[] }): VNode {
  const [allowed, setAllowed] = useState(false);
  const of = <Row,>(table: string): Row[] => rows.flatMap(([name, row]) => (name === table ? [row as Row] : []));
  const counts = COUNTED.flatMap(([table, one, many]) =>
    of(table).length > 0 ? count(of(table).length, one, many) : [],
  );
  const urls = [
    ...of<WatchRow>('watches').map(({ watch }) => watch.url),
    ...of<PluckRow>('plucks').map(({ target }) => target.url),
  ].filter(isWebUrl);
  return (
    <div class="notice good row" role="status">
      <span class="grow">
        {counts.length > 0 ? `Restored ${counts.join(', ')}.` : 'All that this backup holds is here already.'}
      </span>
      {urls.length > 0 && !allowed && (
        <Button label="Allow their sites" class="primary" onClick={async () => setAllowed(await askSiteAccess(urls))} />
      )}
    </div>
  );
}
