import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { isWebUrl } from '../../../shared/net/address.ts';
import { count } from '../../../shared/text/format.ts';
import { watchServiceFor } from '../../messages/services.ts';
import { watchAddress } from '../../storage/watch/watches.ts';
import { Checkbox } from '../../ui/controls/field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { KeyHint } from '../../ui/key-hint.tsx';
import { toast } from '../../ui/toast.tsx';

/** Offers the open tabs that are not among `existing`. */
export function TabsDialog({ existing, onClose }: { existing: readonly string[]; onClose(): void }): VNode | null {
  const [leftOut, setLeftOut] = useState<readonly string[]>([]);
  const pages = useLoaded([], async () => {
    const tabs = (await browser.tabs.query({})).filter(({ url = '', incognito }) => isWebUrl(url) && !incognito);
    const titles = new Map(tabs.map(({ url = '', title }) => [watchAddress(url), title]));
    for (const url of existing) titles.delete(url);
    return [...titles].map(([url, title]) => ({ url, title }));
  });
  const list = useRowNavigation('input');
  if (!pages) return null;
  const chosen = pages.filter(({ url }) => !leftOut.includes(url));
  async function run(): Promise<void> {
    const { added } = await watchServiceFor(chosen.map(({ url }) => url)).add({ pages: chosen });
    toast(`Watching ${count(added, 'more page')}`);
  }
  const submit = chosen.length > 0 ? { label: `Watch ${count(chosen.length, 'page')}`, run } : undefined;
  return (
    <Dialog title="Watch all tabs" submit={submit} onClose={onClose}>
      {pages.length === 0 && <p class="muted">No tab shows a web page that is not watched already.</p>}
      <KeyHint>↑ ↓ tabs · Space ticks</KeyHint>
      <div ref={list} class="stack tab-choices">
        {pages.map(({ url, title }) => (
          <Checkbox
            key={url}
            label={
              <span class="clipped">
                {title} <span class="hint">{new URL(url).hostname}</span>
              </span>
            }
            checked={!leftOut.includes(url)}
            onChange={(on) => setLeftOut(on ? leftOut.filter((other) => other !== url) : [...leftOut, url])}
          />
        ))}
      </div>
    </Dialog>
  );
}
