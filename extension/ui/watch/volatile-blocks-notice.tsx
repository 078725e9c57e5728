import './watch.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { VolatileBlock } from '../../../shared/watch/history.ts';
import { changeHistories } from '../../storage/watch/histories.ts';
import { Button } from '../controls/button.tsx';
import { Checkbox } from '../controls/field.tsx';
import { ignoreWithUndo } from './actions.ts';

/** Offers to ignore the blocks that differed between the first two fetches of a watch. */
export function VolatileBlocksNotice({ id, parts }: { id: string; parts: readonly VolatileBlock[] }): VNode {
  const [kept, setKept] = useState<readonly number[]>([]);
  const chosen = parts.filter((_, index) => !kept.includes(index)).flatMap(({ ignore }) => ignore);
  const dismiss = (): Promise<unknown> => changeHistories([id], () => ({ restless: undefined }));
  return (
    <div class="row notice watch-notice">
      <fieldset>
        <legend>These parts changed within seconds, as clocks and counters do</legend>
        {parts.map(({ before, after }, index) => (
          <Checkbox
            key={index}
            label={<span class="clipped">{[before, after].filter(Boolean).join(' → ')}</span>}
            checked={!kept.includes(index)}
            onChange={(on) => setKept(on ? kept.filter((other) => other !== index) : [...kept, index])}
          />
        ))}
      </fieldset>
      <Button
        label="Ignore them"
        disabled={chosen.length === 0}
        onClick={() => ignoreWithUndo(id, chosen).then(dismiss)}
      />
      <Button label="Keep watching them" class="quiet" onClick={dismiss} />
    </div>
  );
}
