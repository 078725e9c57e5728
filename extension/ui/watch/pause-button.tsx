import { Pause, Play } from 'lucide-preact';
import type { VNode } from 'preact';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { changeWatches } from '../../storage/watch/watches.ts';
import { IconButton } from '../controls/button.tsx';

export function PauseButton({ row: { id, watch } }: { row: WatchRow }): VNode {
  return (
    <IconButton
      icon={watch.paused ? Play : Pause}
      label={watch.paused ? 'Resume' : 'Pause'}
      onClick={() => changeWatches([id], () => ({ paused: !watch.paused }))}
    />
  );
}
