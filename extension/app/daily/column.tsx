import { Ellipsis, MousePointerClick, RefreshCw, SlidersHorizontal, Trash2 } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { isWebUrl } from '../../../shared/net/address.ts';
import { headingOf, type ShownStory } from '../../../shared/pluck/output/shown-stories.ts';
import { pluckService } from '../../messages/services.ts';
import { putPlucks, type StoredTarget } from '../../storage/pluck/plucks.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { openMenu } from '../../ui/controls/menu.tsx';
import { DragHandle, moveItems, onMoveKeys } from '../../ui/reorder.tsx';
import { Time } from '../../ui/time.tsx';
import { toast } from '../../ui/toast.tsx';
import { goTo } from '../route.ts';
import { TargetFailureNotice } from './failure-notice.tsx';
import { Stories } from './stories.tsx';
import { TargetDialog } from './target-dialog.tsx';
import { type DragOrdering, moveTarget } from './use-ordering.ts';

interface ColumnProps {
  readonly pluck: StoredTarget;
  readonly stories: readonly ShownStory[];
  readonly busy: boolean;
  readonly ordering: DragOrdering;
}

/** One target on the Daily page. */
export function Column({ pluck, stories, busy, ordering }: ColumnProps): VNode {
  const { id, target, result } = pluck;
  const [isEditing, setEditing] = useState(false);
  const heading = headingOf(target);
  // Every result that arrives draws the page again, so this keeps the other columns' items from being drawn too.
  const list = useMemo(
    () => <Stories stories={stories} />,
    [result?.retrieved, stories.map(({ item, isNew }) => item.values[0] + String(isNew)).join()],
  );

  async function remove(): Promise<void> {
    await putPlucks([], [id]);
    toast(`Removed ${heading}.`, () => putPlucks([pluck]));
  }
  const showMenu = (event: Event): void =>
    openMenu(event, heading, [
      [
        { label: 'Refresh now', icon: RefreshCw, run: () => pluckService.refresh([id]) },
        { label: 'Keywords and schedule', icon: SlidersHorizontal, run: () => setEditing(true) },
        {
          label: 'Pick again',
          icon: MousePointerClick,
          disabled: !isWebUrl(target.url),
          run: () => goTo('daily', 'edit', id),
        },
      ],
      moveItems((place) => moveTarget(id, () => place)),
      [{ label: 'Remove', icon: Trash2, run: remove }],
    ]);

  return (
    <section
      class={`daily-column ${ordering.roleOf(id)}`}
      aria-label={heading}
      aria-busy={busy}
      data-id={id}
      onKeyDown={onMoveKeys((step) => moveTarget(id, (ids) => ids.indexOf(id) + step))}
    >
      <header>
        <h2 class="grow">
          <a href={target.url} target="_blank" rel="noreferrer">
            {heading}
          </a>
        </h2>
        <DragHandle onPress={(press) => ordering.drag(id, press)} />
        <IconButton icon={Ellipsis} label={`More for ${heading}`} onClick={showMenu} />
      </header>
      <p class="hint">
        {result?.updated && (
          <>
            Updated <Time at={result.updated} /> ·{' '}
          </>
        )}
        {busy ? (
          'checking…'
        ) : result ? (
          <>
            checked <Time at={result.checked} />
          </>
        ) : (
          'not checked yet'
        )}
      </p>
      <TargetFailureNotice pluck={pluck} />
      {stories.length > 0 && list}
      {stories.length === 0 && !!result?.items.length && <p class="muted">Nothing today passes your keywords.</p>}
      {isEditing && <TargetDialog pluck={pluck} onClose={() => setEditing(false)} />}
    </section>
  );
}
