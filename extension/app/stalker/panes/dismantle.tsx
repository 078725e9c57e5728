import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ResourceGroup } from '../../../../shared/map/resources.ts';
import { usePortion } from '../../../ui/use-portion.tsx';
import { useRows } from '../../../ui/use-rows.ts';
import { Address, Circle } from '../desk/circle.tsx';
import { Frame, type PaneProps } from '../desk/frame.tsx';
import { Scroller } from './scroller.tsx';
import { useReading } from './use-reading.tsx';

export function DismantlePane({ window }: PaneProps): VNode {
  const invitation = 'Drop a circle here to see all that its page refers to.';
  const { subject, result, standIn } = useReading(window, 'resources', invitation);
  const [choice, setChoice] = useState<{ among: unknown; url: string }>();
  const circles = useRows('button', { group: 'fieldset', across: true });
  const chosen = choice?.among === result ? choice?.url : undefined;
  return (
    <Frame window={window}>
      {subject && <Address circle={chosen ? { url: chosen } : subject} />}
      {result ? (
        <Scroller key={result} label="What the page refers to" class="dismantle" element={circles} hasControls>
          {result.groups.map((group) => (
            <Group key={group.kind} {...group} chosen={chosen} onChoose={(url) => setChoice({ among: result, url })} />
          ))}
          {result.ignored > 0 && <p class="muted">{result.ignored} skipped by IGNORE.TXT</p>}
          {result.groups.length + result.ignored === 0 && <p class="muted">This page refers to nothing.</p>}
        </Scroller>
      ) : (
        standIn
      )}
    </Frame>
  );
}

function Group({
  kind,
  urls,
  chosen,
  onChoose,
}: ResourceGroup & { chosen?: string; onChoose(url: string): void }): VNode {
  const [shown, more] = usePortion(urls, 200);
  return (
    <fieldset data-kind={kind}>
      <legend>
        {kind} <span class="muted">{urls.length}</span>
      </legend>
      {shown.map((url) => (
        <Circle key={url} circle={{ url }} chosen={url === chosen} onChoose={() => onChoose(url)} />
      ))}
      {more}
    </fieldset>
  );
}
