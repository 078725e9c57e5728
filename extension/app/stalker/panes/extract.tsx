import { Save } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Extract } from '../../../../shared/map/extract.ts';
import { displayName } from '../../../../shared/stash/stash.ts';
import { shorten } from '../../../../shared/text/format.ts';
import { saveFile } from '../../../ui/files.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';
import { CircleAddress } from '../circles/circle.tsx';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';
import { Scroller } from './scroller.tsx';
import { useDroppedPage } from './use-dropped-page.tsx';

export function ExtractPane({ window }: PaneProps): VNode {
  const { dropped, result, placeholder } = useDroppedPage(window, 'text', 'Drop a circle here to read its text.');
  function save(): void {
    if (!dropped || !result) return;
    const name = shorten(displayName({ url: dropped.url, title: result.title }), 80);
    saveFile(`${name}.txt`, `${result.paragraphs.map(({ text }) => text).join('\n\n')}\n`, 'text/plain');
  }
  return (
    <WindowFrame window={window} menu={() => [[{ label: 'Save the text', icon: Save, disabled: !result, run: save }]]}>
      {dropped && <CircleAddress circle={dropped} />}
      {result ? <Text key={result} {...result} /> : placeholder}
    </WindowFrame>
  );
}

function Text({ title, paragraphs }: Extract): VNode {
  const [shown, more] = useShowMore(paragraphs, 400);
  return (
    <Scroller label="The page's text" class="extract">
      {title && <h3>{title}</h3>}
      {shown.map(({ text, look }, index) => (
        <p key={index} dir="auto" data-look={look}>
          {text}
        </p>
      ))}
      {paragraphs.length === 0 && <p class="muted">This page has no text, or draws it with JavaScript.</p>}
      {more}
    </Scroller>
  );
}
