import { FileClock } from 'lucide-preact';
import type { RenderableProps, VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { readUpTo, type VersionRange } from '../../../../shared/watch/history.ts';
import { rulesOf } from '../../../../shared/watch/ignore-words.ts';
import { onlyPriceChanges } from '../../../../shared/watch/price/price-changes.ts';
import { changeHistories, type WatchWithHistory } from '../../../storage/watch/histories.ts';
import { showRemoved } from '../../../storage/watch/settings.ts';
import { changeWatches } from '../../../storage/watch/watches.ts';
import { pointUnder } from '../../../ui/controls/menu.tsx';
import { Empty } from '../../../ui/empty.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { formatDateTime } from '../../../ui/time.tsx';
import { ChangeExcerpt, ChangeList } from './change-list.tsx';
import { type ChangeMenuRequest, openChangeMenu } from './change-menu.ts';
import { type ChangePosition, HighlightedPage } from './highlighted-page.tsx';
import { MinorChangeList } from './minor-changes.tsx';
import { TransientChangeList } from './transient-changes.tsx';
import { useComparison } from './use-comparison.ts';
import { useFoldedMenus } from './use-folded-menus.ts';
import { type ViewerLayout, ViewerTools } from './viewer-tools.tsx';

function isHandledElsewhere({ target, ctrlKey, metaKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  return (
    ctrlKey || metaKey || altKey || defaultPrevented || (target as Element).closest?.('dialog, [role=menu]') != null
  );
}

/** Shows two versions of a page with the tools for reading their changes. `children` are placed beside the page. */
export function VersionComparison(props: RenderableProps<WatchWithHistory & { range: VersionRange }>): VNode {
  const { row, history, range, children } = props;
  const { id, watch } = row;
  const { from, to } = range;
  const rules = useMemo(() => rulesOf(watch, row.state), [JSON.stringify(rulesOf(watch, row.state))]);
  const { pages, problem } = useComparison(id, range, rules);
  const showsRemoved = useLoaded(['settings'], showRemoved.get) ?? true;
  const [layout, setLayout] = useState<ViewerLayout>('Inline');
  const [moved, setMoved] = useState<ChangePosition>();
  const [onPage, setOnPage] = useState(true);
  const ignoreButton = useRef<HTMLButtonElement>(null);

  const counted = useMemo(
    () => pages && (watch.track ? onlyPriceChanges(pages.comparison, watch) : pages.comparison),
    [pages, watch.track],
  );
  const menus = useFoldedMenus(counted);
  const { shown } = menus;
  const changes = shown?.changes ?? [];
  const position = useMemo(
    () => ({ index: Math.max(0, Math.min(moved?.index ?? menus.lead, changes.length - 1)) }),
    [moved, shown],
  );
  const current = changes[position.index];
  const onMove = (index: number): void => setMoved({ index });
  const onStep = (by: number): void => onMove((position.index + by + changes.length) % (changes.length || 1));
  const onFold = (): void => onMove(menus.toggle(position.index));
  function onMenu(request: ChangeMenuRequest): void {
    onMove(request.index);
    if (shown) openChangeMenu(id, shown, request);
  }
  function onIgnore(): void {
    if (current && ignoreButton.current) onMenu({ index: position.index, at: pointUnder(ignoreButton.current) });
  }
  function onKey(event: KeyboardEvent): void {
    const key = isHandledElsewhere(event) ? '' : event.key.toLowerCase();
    if (key === 'n' || key === 'j') onStep(1);
    if (key === 'p' || key === 'k') onStep(-1);
    if (key === 'r' && layout !== 'Side by side') void showRemoved.set(!showsRemoved);
    if (key === 'm' && menus.foldable > 0) onFold();
    if (key === 'i') onIgnore();
    if (key === 'escape') document.querySelector<HTMLElement>('.viewer > header button')?.focus();
  }
  useLayoutEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  });
  useLayoutEffect(() => setMoved(undefined), [from, to]);
  useEffect(() => {
    if (!pages || readUpTo(history, range) === history.readAt) return;
    void changeHistories([id], (stored) => ({ readAt: readUpTo(stored, range) }));
  }, [pages]);

  const color = watch.color ?? 'blue';
  const common = pages && shown && { comparison: shown, color, showsRemoved, position, onMove, onMenu };
  const times = history.versions.map(({ at }) => at).filter((at) => at >= from && at <= to);
  return (
    <>
      <ViewerTools
        {...{ layout, color, showsRemoved, ignoreButton, menus, onStep, onIgnore, onFold }}
        current={position.index}
        total={changes.length}
        idle={problem ? 'Not compared' : pages ? 'No changes' : 'Comparing…'}
        onLayout={setLayout}
        onColor={(color) => changeWatches([id], () => ({ color }))}
      />
      {pages && <TransientChangeList {...{ id, times, rules }} />}
      {pages && (children || !pages.comparison.changed) && <MinorChangeList minor={pages.comparison.minor} />}
      {layout === 'Inline' && current && !onPage && (
        <p class="notice">
          The page does not show this change: <ChangeExcerpt change={current} showsRemoved />
        </p>
      )}
      <div class="viewer-body">
        {problem && <Empty icon={FileClock} title="These versions cannot be compared" text={problem} />}
        {!pages && !problem && <span class="grow" />}
        {common && layout === 'Inline' && (
          <HighlightedPage {...common} side="both" {...pages.after} onShown={setOnPage} />
        )}
        {common && layout === 'Side by side' && (
          <>
            <HighlightedPage {...common} side="before" {...pages.before} caption={`Before: ${formatDateTime(from)}`} />
            <HighlightedPage {...common} side="after" {...pages.after} caption={`After: ${formatDateTime(to)}`} />
          </>
        )}
        {pages && layout === 'List' && (
          <ChangeList {...{ changes, showsRemoved, onMove, onMenu }} current={position.index} />
        )}
        {children}
      </div>
    </>
  );
}
