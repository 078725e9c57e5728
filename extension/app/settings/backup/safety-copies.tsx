import type { VNode } from 'preact';
import { formatBytes } from '../../../../shared/text/format.ts';
import { askHost } from '../../../messages/host.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { formatDateTime } from '../../../ui/time.tsx';

export function SafetyCopies({ onRestore }: { onRestore(name: string): unknown }): VNode {
  const copies = useLoaded([], () => askHost('backup.list', {})) ?? [];
  return (
    <>
      <p class="muted">
        Removing an extension erases its storage, so the host keeps your lists and settings too, without page content.
        {copies.length === 0 && ' The first copy is made shortly after you add something.'}
      </p>
      {copies.length > 0 && (
        <ul class="list">
          {copies.map(({ name, madeAt, bytes }) => (
            <li key={name}>
              <span class="grow">{formatDateTime(madeAt)}</span>
              <span class="muted">{formatBytes(bytes)}</span>
              <Button
                label="Restore"
                aria-label={`Restore the copy of ${formatDateTime(madeAt)}`}
                onClick={() => onRestore(name)}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
