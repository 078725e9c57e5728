import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../../../ui/controls/button.tsx';
import { stream } from '../crawl/session.ts';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';
import { Scroller } from './scroller.tsx';

export function StreamPane({ window }: PaneProps): VNode {
  const scroller = useRef<HTMLElement>(null);
  const [held, hold] = useState<typeof stream.value>();
  const sources = held ?? stream.value;
  useLayoutEffect(() => {
    if (!held) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
  }, [sources, held]);
  const tools = sources.length > 0 && (
    <Button
      label="Hold"
      class="quiet"
      aria-pressed={held !== undefined}
      onClick={() => hold(held ? undefined : sources)}
    />
  );
  return (
    <WindowFrame window={window} tools={tools}>
      {sources.length === 0 ? (
        <div class="pane-hint stack">
          <p>Source flows past here as the Crawler reads it.</p>
        </div>
      ) : (
        <Scroller element={scroller} label="Source as it is read" class="stream">
          {sources.map((source) => (
            <pre key={source}>
              <b>{source.url}</b>
              {source.text}
            </pre>
          ))}
        </Scroller>
      )}
    </WindowFrame>
  );
}
