import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { groupBy } from '../../../shared/group-by.ts';
import { count } from '../../../shared/text/format.ts';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import { Button } from '../../ui/controls/button.tsx';
import { SearchInput } from '../../ui/controls/field.tsx';
import { useShowMore } from '../../ui/hooks/use-show-more.tsx';
import { withTypedCommand } from '../../ui/typed-command.ts';

interface ItemAction {
  readonly label: string;
  run(event: MouseEvent): unknown;
}

/** A file or a page, under the heading that it shares with others. */
export interface GroupedItem {
  readonly heading: string;
  /** Tells apart groups that may have the same heading. */
  readonly group?: string;
  readonly name: string;
  readonly detail?: string;
  readonly tone?: string;
  readonly action?: ItemAction;
  /** For its whole group. A search hides it, since it would also reach items that are not shown. */
  readonly groupAction?: ItemAction;
  /** Shown below the item on request. */
  readonly panel?: { readonly label: string; render(): VNode };
}

const PAGE_SIZE = 10;

const groupOf = ({ group, heading }: GroupedItem): string => group ?? heading;

function Item({ name, detail, action, panel }: GroupedItem): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <div class="row job-item">
        <code>{name}</code>
        {detail && <span class="hint">{detail}</span>}
        {action && <Button label={action.label} aria-label={`${action.label} ${name}`} onClick={action.run} />}
        {panel && (
          <Button
            label={panel.label}
            aria-label={`${panel.label} ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
      </div>
      {isOpen && panel?.render()}
    </li>
  );
}

interface GroupProps {
  readonly items: readonly [GroupedItem, ...GroupedItem[]];
  readonly open: boolean;
  readonly isFiltered: boolean;
}

function Group({ items, open, isFiltered }: GroupProps): VNode {
  const [shown, more] = useShowMore(items, PAGE_SIZE);
  const { heading, tone = '', groupAction } = items[0];
  return (
    <details class="job-group" open={open}>
      <summary>
        {withTypedCommand(heading)} <span class={`badge ${tone}`}>{items.length.toLocaleString('en')}</span>
      </summary>
      <ul class="bare-list" aria-label={heading}>
        {shown.map((item) => (
          <Item key={item.name} {...item} />
        ))}
      </ul>
      {more}
      {groupAction && items.length > 1 && !isFiltered && (
        <Button label={groupAction.label} class="job-group-action" onClick={groupAction.run} />
      )}
    </details>
  );
}

interface ItemGroupsProps {
  readonly title: string;
  /** The first of `total`. */
  readonly items: readonly GroupedItem[];
  readonly total: number;
}

/** Thousands of items under their few headings, so that the rare one is not buried. */
export function ItemGroups({ title, items, total }: ItemGroupsProps): VNode | null {
  const [search, setSearch] = useState('');
  const groups = useMemo(() => {
    const matches = allWordsMatcher(search);
    const found = items.filter(({ heading, name, detail = '' }) => matches(heading, name, detail));
    return groupBy(found, groupOf);
  }, [items, search]);
  const [shown, more] = useShowMore(groups, PAGE_SIZE);
  if (total === 0) return null;
  return (
    <section class="job-groups" aria-label={title}>
      <div class="row">
        <h3 class="grow">
          {title} <span class="muted">{total.toLocaleString('en')}</span>
        </h3>
        {items.length > PAGE_SIZE && (
          <SearchInput
            label={`Search in ${title}`}
            value={search}
            onChange={setSearch}
            // In a form, Enter would save.
            onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
          />
        )}
      </div>
      {shown.map((members) => (
        <Group
          key={groupOf(members[0])}
          isFiltered={search.trim() !== ''}
          items={members}
          open={groups.length === 1 || members.length <= PAGE_SIZE}
        />
      ))}
      {more}
      {groups.length === 0 && <p class="muted">Nothing matches that.</p>}
      {total > items.length && <p class="hint">Only the first {count(items.length, 'item')} are listed.</p>}
    </section>
  );
}
