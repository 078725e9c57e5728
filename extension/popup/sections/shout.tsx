import { Megaphone } from 'lucide-preact';
import type { VNode } from 'preact';
import { shorten } from '../../../shared/text/format.ts';
import { evaluateInTab } from '../../messages/evaluate-in-tab.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import type { PageProps } from '../current-page.ts';

export function Shout({ page }: PageProps): VNode | null {
  const shout = useLoaded([], () =>
    evaluateInTab(page.tabId, () => document.querySelector('iod4[shout]')?.getAttribute('shout')),
  )?.trim();
  if (!shout) return null;
  return (
    <p class="notice warn row" role="note" aria-label="Shout" title={shout}>
      <Megaphone size={16} />
      <span class="grow">{shorten(shout, 140)}</span>
    </p>
  );
}
