import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ResourceGroup } from '../../../../shared/map/resources.ts';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';
import { Circle, CircleAddress } from '../circles/circle.tsx';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';
import { Scroller } from './scroller.tsx';
import { useDroppedPage } from './use-dropped-page.tsx';

export function DismantlePane({ window }: PaneProps): VNode {
  const emptyHint = 'Drop a circle here to see all that its page refers to.';
  const { dropped, result, placeholder } = useDroppedPage(window, 'resources', emptyHint);
  const [choice, setChoice] = useState<{ among: unknown; url: string }>();
  const circles = useRowNavigation('button', { group: 'fieldset', across: true });
  const chosen = choice?.among === result ? choice?.url : undefined;
  return (
    <WindowFrame window={window}>
      {dropped && <CircleAddress circle={chosen ? { url: chosen } : dropped} />}
      {result ? (
        <Scroller key={result} label="What the page refers to" class="dismantle" element={circles} hasControls>
          {result.groups.map((group) => (
            <Group key={group.kind} {...group} chosen={chosen} onChoose={(url) => setChoice({ among: result, url })} />
          ))}
          {result.ignored > 0 && <p class="muted">{result.ignored} skipped by IGNORE.TXT</p>}
          {result.groups.length + result.ignored === 0 && <p class="muted">This page refers to nothing.</p>}
        </Scroller>
      ) : (
        placeholder
      )}
    </WindowFrame>
  );
}

function Group({
  kind,
  urls,
  chosen,
  onChoose,
}: ResourceGroup & { chosen?: string; onChoose(url: string): void }): VNode {
  const [shown, more] = useShowMore(urls, 200);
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
