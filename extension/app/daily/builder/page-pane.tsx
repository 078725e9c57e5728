import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isHtmlType } from '../../../../shared/page/snapshot.ts';
import type { Captures } from '../../../../shared/pluck/captures.ts';
import { leadField, spotOfField } from '../../../../shared/pluck/learn/recall.ts';
import type { Match } from '../../../../shared/regex/matcher.ts';
import { PageFrame } from '../../../ui/page-frame.tsx';
import { enablePicking, type Picker, withOffsets } from './framed-page.ts';
import { hueOf } from './hues.ts';
import type { Subject } from './subject.ts';

interface PagePaneProps {
  readonly subject: Subject;
  readonly captures: Captures;
  readonly picker: Picker;
  /** The row to scroll to. */
  readonly sought?: { readonly row: Match };
  readonly hidden: boolean;
  onEscape(): void;
}

export function canShow({ page }: Subject): boolean {
  return !page.mediaType || isHtmlType(page.mediaType);
}

/** The page as it was fetched, with every match marked. */
export function PagePane({ subject, captures, picker, sought, hidden, onEscape }: PagePaneProps): VNode {
  const { outline, page } = subject;
  const html = useMemo(() => withOffsets(outline), [outline]);
  const [elements, setElements] = useState<ReadonlyMap<number, HTMLElement>>();
  const current = useRef(picker);
  current.current = picker;
  const elementOf = (row: Match, field: number): HTMLElement | undefined =>
    elements?.get(spotOfField(outline, row, field)?.element.start ?? -1);

  useEffect(() => {
    if (hidden) return;
    const { fields, rows } = captures;
    const marked = new Set<HTMLElement>();
    // A link that holds the other fields needs no mark of its own.
    const places = [...fields.keys()].sort((a, b) => Number(fields[a] === 'url') - Number(fields[b] === 'url'));
    for (const row of rows) {
      const own: HTMLElement[] = [];
      for (const field of places) {
        const element = elementOf(row, field);
        if (!element || marked.has(element) || own.some((other) => element.contains(other))) continue;
        element.dataset.sitewakeField = fields[field];
        element.style.setProperty('--sitewake-hue', hueOf(fields, fields[field] ?? ''));
        marked.add(element);
        own.push(element);
      }
    }
    return () => {
      for (const element of marked) element.removeAttribute('data-sitewake-field');
    };
  }, [elements, hidden || captures]);

  useEffect(() => {
    if (sought)
      elementOf(sought.row, leadField(captures.fields))?.scrollIntoView({ block: 'center', behavior: 'smooth' });
  }, [sought]);

  const steady: Picker = {
    moveAt: (offset) => current.current.moveAt(offset),
    click: (offset) => current.current.click(offset),
  };
  return (
    <div class="builder-pane" inert={hidden} data-ready={elements && ''}>
      <PageFrame
        html={html}
        url={page.url}
        title="The page"
        onReady={(framed) => setElements(enablePicking(framed, steady, onEscape))}
      />
    </div>
  );
}
