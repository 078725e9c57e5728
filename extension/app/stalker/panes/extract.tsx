import { Save } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Extract } from '../../../../shared/map/extract.ts';
import { nameOf } from '../../../../shared/stash/stash.ts';
import { shorten } from '../../../../shared/text/format.ts';
import { saveFile } from '../../../ui/files.ts';
import { usePortion } from '../../../ui/use-portion.tsx';
import { Address } from '../desk/circle.tsx';
import { Frame, type PaneProps } from '../desk/frame.tsx';
import { Scroller } from './scroller.tsx';
import { useReading } from './use-reading.tsx';

export function ExtractPane({ window }: PaneProps): VNode {
  const { subject, result, standIn } = useReading(window, 'text', 'Drop a circle here to read its text.');
  function save(): void {
    if (!subject || !result) return;
    const name = shorten(nameOf({ url: subject.url, title: result.title }), 80);
    saveFile(`${name}.txt`, `${result.paragraphs.map(({ text }) => text).join('\n\n')}\n`, 'text/plain');
  }
  return (
    <Frame window={window} menu={() => [[{ label: 'Save the text', icon: Save, disabled: !result, run: save }]]}>
      {subject && <Address circle={subject} />}
      {result ? <Text key={result} {...result} /> : standIn}
    </Frame>
  );
}

function Text({ title, paragraphs }: Extract): VNode {
  const [shown, more] = usePortion(paragraphs, 400);
  return (
    <Scroller label="The page's text" class="extract">
      {title && <h3>{title}</h3>}
      {shown.map(({ text, look }, place) => (
        <p key={place} dir="auto" data-look={look}>
          {text}
        </p>
      ))}
      {paragraphs.length === 0 && <p class="muted">This page has no text, or draws it with JavaScript.</p>}
      {more}
    </Scroller>
  );
}
