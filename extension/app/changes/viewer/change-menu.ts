import { ExternalLink, EyeOff, Hash } from 'lucide-preact';
import type { Comparison } from '../../../../shared/diff/compare.ts';
import { ignoreOffer } from '../../../../shared/diff/ignore-offer.ts';
import { isWebUrl } from '../../../../shared/net/address.ts';
import { openMenuAt, type ViewportPoint } from '../../../ui/controls/menu.tsx';
import { ignoreWithUndo } from '../../../ui/watch/actions.ts';

export interface ChangeMenuRequest {
  readonly index: number;
  readonly at: ViewportPoint;
  /** Where the highlight leads, if it is in a link. */
  readonly link?: string;
}

const CHOICES = [
  ['block', 'Ignore this block', EyeOff],
  ['numbers', 'Ignore its numbers', Hash],
] as const;

export function openChangeMenu(id: string, comparison: Comparison, { index, at, link = '' }: ChangeMenuRequest): void {
  const ignoring = CHOICES.flatMap(([what, label, icon]) => {
    const blocks = ignoreOffer(comparison, index, what);
    return blocks.length > 0 ? { label, icon, run: () => ignoreWithUndo(id, blocks) } : [];
  });
  const opening = { label: 'Open the link', icon: ExternalLink, run: () => open(link, '_blank', 'noreferrer') };
  openMenuAt(at, 'This change', [ignoring, isWebUrl(link) ? [opening] : []]);
}
