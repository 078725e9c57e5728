import '../pieces.css';
import { EyeOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { DetailedChange } from '../../../../shared/diff/change.ts';
import { excerpt } from '../../../../shared/diff/show/excerpt.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import { pointUnder } from '../../../ui/controls/menu.tsx';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { ShowMore } from '../../../ui/hooks/use-show-more.tsx';
import type { ChangeMenuRequest } from './change-menu.ts';

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;
/** How many changes are rendered past the current one. */
const RENDERED_AHEAD = 300;

export function ChangeExcerpt({ change, showsRemoved }: { change: DetailedChange; showsRemoved: boolean }): VNode {
  const pieces = excerpt(change, 120).filter(({ kind }) => showsRemoved || kind !== 'removed' || !change.after);
  return (
    <span class="grow pieces">
      {pieces.map(({ kind, text }, index) => {
        const Tag = TAGS[kind];
        return <Tag key={index}>{text}</Tag>;
      })}
    </span>
  );
}

interface ChangeListProps {
  readonly changes: readonly DetailedChange[];
  readonly current: number;
  readonly showsRemoved: boolean;
  onMove(index: number): void;
  onMenu(request: ChangeMenuRequest): void;
}

/** The changes as text, which shows those that the page's styles hide, and new addresses of links. */
export function ChangeList({ changes, current, showsRemoved, onMove, onMenu }: ChangeListProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  const shown = changes.slice(0, current + RENDERED_AHEAD);
  return (
    <div ref={list} class="change-list">
      <div class="page">
        <ul ref={useRowNavigation('li')} class="list">
          {shown.map((change, index) => (
            <li key={index} aria-current={index === current || undefined} onFocusIn={() => onMove(index)}>
              <ChangeExcerpt change={change} showsRemoved={showsRemoved} />
              <IconButton
                icon={EyeOff}
                label="Ignore this"
                onClick={({ currentTarget }) => onMenu({ index, at: pointUnder(currentTarget as Element) })}
              />
            </li>
          ))}
        </ul>
        <ShowMore left={changes.length - shown.length} onClick={() => onMove(shown.length)} />
      </div>
    </div>
  );
}
