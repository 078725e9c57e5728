import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Comparison } from '../../../shared/diff/compare.ts';
import { ignoreOffer } from '../../../shared/diff/ignore-offer.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import { ignoreWithUndo } from '../../ui/watch/actions.ts';

export interface MenuPlace {
  readonly index: number;
  readonly x: number;
  readonly y: number;
  /** Where the highlight leads, if it is in a link. */
  readonly link?: string;
}

interface IgnoreMenuProps {
  readonly id: string;
  readonly comparison: Comparison;
  readonly place: MenuPlace;
  onClose(): void;
}

const CHOICES = [
  ['block', 'Ignore this block'],
  ['numbers', 'Ignore its numbers'],
] as const;

export function placeUnder(element: Element | null, index: number): MenuPlace {
  const { left = 0, bottom = 0 } = element?.getBoundingClientRect() ?? {};
  return { index, x: left, y: bottom - 8 };
}

export function IgnoreMenu({ id, comparison, place: { index, x, y, link }, onClose }: IgnoreMenuProps): VNode {
  const menu = useRef<HTMLFieldSetElement>(null);
  useLayoutEffect(() => {
    const closed = new AbortController();
    const outside = ({ target }: Event): unknown => menu.current?.contains(target as Node) || onClose();
    addEventListener('pointerdown', outside, { signal: closed.signal });
    menu.current?.querySelector('button')?.focus();
    return () => closed.abort();
  }, [index]);
  const style = { left: `min(${x}px, 100vw - 212px)`, top: `min(${y + 12}px, 100vh - 120px)` };
  return (
    <fieldset ref={menu} class="card ignore-menu" aria-label="Ignore this change" style={style}>
      {CHOICES.map(([what, label]) => {
        const blocks = ignoreOffer(comparison, index, what);
        return (
          blocks.length > 0 && (
            <button key={what} type="button" class="quiet" onClick={() => ignoreWithUndo(id, blocks).then(onClose)}>
              {label}
            </button>
          )
        );
      })}
      {link && isWebUrl(link) && (
        <a class="button quiet" href={link} target="_blank" rel="noreferrer" onClick={onClose}>
          Open the link
        </a>
      )}
    </fieldset>
  );
}
