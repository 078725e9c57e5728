import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isHtmlType } from '../../../../shared/html/snapshot.ts';
import type { Captures } from '../../../../shared/pluck/check/captures.ts';
import { elementOfField, keyFieldOf } from '../../../../shared/pluck/learn/from-captures.ts';
import type { RegexMatch } from '../../../../shared/regex/matcher.ts';
import { KeyHint } from '../../../ui/key-hint.tsx';
import { PageFrame } from '../../../ui/page-frame.tsx';
import { fieldHue } from './field-hue.ts';
import { clearOverlays, elementsOf, markedSource } from './framed-page.ts';
import { enablePicking, type PickHandler, type PickSession } from './picking.ts';
import type { BuilderPage } from './save-target.ts';

const KEYS = 'Move with the arrow keys, or type the words that you want. Enter picks.';

interface PagePaneProps {
  readonly builderPage: BuilderPage;
  readonly captures: Captures;
  readonly picker: PickHandler;
  /** The row to scroll to. */
  readonly scrollTarget?: { readonly row: RegexMatch };
  readonly hidden: boolean;
}

export function canShow({ page }: BuilderPage): boolean {
  return !page.mediaType || isHtmlType(page.mediaType);
}

/** The page as it was fetched, with every match marked. */
export function PagePane({ builderPage, captures, picker, scrollTarget, hidden }: PagePaneProps): VNode {
  const { pageIndex, page } = builderPage;
  const html = useMemo(() => markedSource(pageIndex), [pageIndex]);
  const elements = useMemo(() => new Map<number, HTMLElement>(), [pageIndex]);
  const [isComplete, setComplete] = useState(false);
  const marks = useRef(new Map<HTMLElement, string>());
  const [picking, setPicking] = useState<PickSession>();
  const [announcement, announce] = useState('');
  const holder = useRef<HTMLDivElement>(null);
  const current = useRef(picker);
  current.current = picker;
  const elementOf = (row: RegexMatch, field: number): HTMLElement | undefined =>
    elements.get(elementOfField(pageIndex, row, field)?.element.start ?? -1);

  useEffect(() => {
    if (hidden) return;
    const { fields, rows } = captures;
    const marked = new Map<HTMLElement, string>();
    // A link that holds the other fields needs no mark of its own.
    const places = [...fields.keys()].sort((a, b) => Number(fields[a] === 'url') - Number(fields[b] === 'url'));
    for (const row of rows) {
      const own: HTMLElement[] = [];
      for (const field of places) {
        const element = elementOf(row, field);
        if (!element || marked.has(element) || own.some((other) => element.contains(other))) continue;
        marked.set(element, fields[field] ?? '');
        own.push(element);
      }
    }
    // A click leaves most marks as they are.
    const hues = new Map(fields.map((name) => [name, fieldHue(fields, name)]));
    for (const element of marks.current.keys())
      if (!marked.has(element)) element.removeAttribute('data-sitewake-field');
    for (const [element, name] of marked) {
      const mark = `${name} ${hues.get(name)}`;
      marked.set(element, mark);
      if (marks.current.get(element) === mark) continue;
      element.setAttribute('data-sitewake-field', name);
      element.style.setProperty('--sitewake-hue', hues.get(name) ?? '');
    }
    marks.current = marked;
  }, [picking, isComplete, hidden || captures]);

  function noteElements(nodes: ParentNode): void {
    for (const [offset, element] of elementsOf(nodes)) elements.set(offset, element);
  }

  function start(framed: Document, complete: () => void): void {
    clearOverlays(framed);
    noteElements(framed);
    const options = { elements, complete, holder: holder.current as HTMLElement, picker: () => current.current };
    setPicking(enablePicking(framed, options));
  }

  function finish(framed: Document): void {
    // A cookie banner is often the last thing in the source.
    clearOverlays(framed);
    setComplete(true);
  }

  useEffect(() => {
    if (!scrollTarget) return;
    picking?.complete();
    elementOf(scrollTarget.row, keyFieldOf(captures.fields))?.scrollIntoView({ block: 'center' });
  }, [scrollTarget]);

  useEffect(() => void picking?.refresh(), [captures]);

  return (
    <>
      <KeyHint>{KEYS}</KeyHint>
      <div
        ref={holder}
        class="builder-pane"
        role="application"
        aria-label={`The page. ${KEYS}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys
        tabIndex={0}
        inert={hidden}
        aria-busy={!isComplete}
        data-ready={picking && ''}
        onKeyDown={(event) => announce(picking?.onKey(event) ?? announcement)}
        onBlur={picking?.clearHighlight}
      >
        <PageFrame
          html={html}
          url={page.url}
          title="The page"
          onReady={start}
          onPart={noteElements}
          onComplete={finish}
        />
        <p class="visually-hidden" role="status">
          {announcement}
        </p>
      </div>
    </>
  );
}
