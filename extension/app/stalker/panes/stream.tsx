import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Button } from '../../../ui/controls/button.tsx';
import { CircleAddress, showInWindow } from '../circles/circle.tsx';
import { siteMap, stream } from '../crawl/session.ts';
import { STREAM_LETTERS, type StreamEntry } from '../crawl/stream.ts';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';
import { Scroller } from './scroller.tsx';
import { useDroppedPage } from './use-dropped-page.tsx';

const HINT = 'Source flows past here as the Crawler reads it. Or drop a circle here.';

export function StreamPane({ window }: PaneProps): VNode {
  const { dropped, result, placeholder } = useDroppedPage(window, 'source', HINT);
  const [held, hold] = useState<readonly StreamEntry[]>();
  function goLive(): void {
    hold(undefined);
    showInWindow(window, undefined);
  }
  // A new map has a new stream.
  const first = useMemo(() => siteMap.peek(), []);
  useLayoutEffect(() => {
    if (siteMap.value !== first) goLive();
  }, [siteMap.value]);

  if (dropped) {
    return (
      <WindowFrame
        window={window}
        tools={<Button label="Live" class="quiet" title="Follow the Crawler again" onClick={goLive} />}
      >
        <CircleAddress circle={dropped} />
        {result === undefined ? placeholder : <PageSource key={dropped} text={result} />}
      </WindowFrame>
    );
  }
  const sources = held ?? stream.value;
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
      {sources.length === 0 ? placeholder : <LatestSources sources={sources} />}
    </WindowFrame>
  );
}

function LatestSources({ sources }: { sources: readonly StreamEntry[] }): VNode {
  const scroller = useRef<HTMLElement>(null);
  useLayoutEffect(() => void scroller.current?.scrollTo(0, scroller.current.scrollHeight), [sources]);
  return (
    <Scroller element={scroller} label="Source as it is read" class="stream">
      {sources.map((source) => (
        <pre key={source}>
          <b>{source.url}</b>
          {source.text}
        </pre>
      ))}
    </Scroller>
  );
}

function PageSource({ text }: { text: string }): VNode {
  const [length, setLength] = useState(STREAM_LETTERS);
  return (
    <Scroller label="The page's source" class="stream">
      <pre>{text.slice(0, length)}</pre>
      {text === '' && <p class="muted">This page is empty.</p>}
      {length < text.length && <Button label="Show more" class="quiet" onClick={() => setLength(2 * length)} />}
    </Scroller>
  );
}
