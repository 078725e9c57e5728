import './pieces.css';
import { EyeOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { DetailedChange } from '../../../shared/diff/change.ts';
import { excerpt } from '../../../shared/diff/summary.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { type MenuPlace, placeUnder } from './ignore-menu.tsx';

const TAGS = { same: 'span', added: 'ins', removed: 'del' } as const;
/** Those beyond come as the user moves on. */
const AROUND = 300;

export function Pieces({ change, showsRemoved = true }: { change: DetailedChange; showsRemoved?: boolean }): VNode {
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
  onMenu(place: MenuPlace): void;
}

/** The changes as text, which shows those that the page's styles hide, and new addresses of links. */
export function ChangeList({ changes, current, showsRemoved, onMove, onMenu }: ChangeListProps): VNode {
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    list.current?.children[current]?.scrollIntoView({ block: 'nearest' });
  }, [current]);
  const shown = changes.slice(0, current + AROUND);
  return (
    <div class="change-list">
      <div class="page">
        <ul ref={list} class="list">
          {shown.map((change, index) => (
            <li key={index} aria-current={index === current}>
              <Pieces change={change} showsRemoved={showsRemoved} />
              <IconButton
                icon={EyeOff}
                label="Ignore this"
                onClick={({ currentTarget }) => onMenu(placeUnder(currentTarget as Element, index))}
              />
            </li>
          ))}
        </ul>
        {shown.length < changes.length && (
          <button type="button" class="quiet" onClick={() => onMove(shown.length)}>
            Show more
          </button>
        )}
      </div>
    </div>
  );
}
