import { Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { linkAddress } from '../../../shared/stash/saved-link.ts';
import { count } from '../../../shared/text/format.ts';
import { linksInTab } from '../../messages/evaluate-in-tab.ts';
import { openApp } from '../../messages/open-app.ts';
import { stashServiceWithTabs } from '../../messages/services.ts';
import { addToStash, allStashes, FIRST_STASH_NAME, lastUsed, removeFromStash } from '../../storage/stashes.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Field, Input, InputField, Select } from '../../ui/controls/field.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { toast } from '../../ui/toast.tsx';
import type { PageProps } from '../current-page.ts';

export function StashTab({ page }: PageProps): VNode | null {
  const stashes = useLoaded(['stashes'], allStashes);
  /** An id, or empty for a new stash. */
  const [choice, choose] = useState<string>();
  const [name, setName] = useState('');
  const [note, setNote] = useState('');
  if (!stashes) return null;
  const stash = choice === undefined ? lastUsed(stashes) : stashes.find(({ id }) => id === choice);
  const target = stash ? { id: stash.id } : { name };
  const options = stashes.map(({ id, name }) => [id, name] as const);
  const member = stash?.members.find(({ url }) => url === linkAddress(page.url));

  async function stashPage(event: Event): Promise<void> {
    event.preventDefault();
    const links = await linksInTab(page.tabId);
    choose((await addToStash(target, [{ url: page.url, title: page.title, note, links }])).stash.id);
  }

  async function stashTabs(): Promise<void> {
    const added = await stashServiceWithTabs.addOpenTabs(target);
    choose(added.stash.id);
    toast(`Added ${count(added.urls.length, 'tab')}.`, () => removeFromStash(added.stash.id, added.urls));
  }

  return (
    <form class="stack" onSubmit={stashPage}>
      {stashes.length > 0 && (
        <Field label="Stash">
          <Select value={stash?.id ?? ''} options={[...options, ['', 'New stash…']]} onChange={choose} />
        </Field>
      )}
      {!stash && (
        <InputField label="Name of the new stash" value={name} placeholder={FIRST_STASH_NAME} onChange={setName} />
      )}
      {stash && member ? (
        <p class="notice good row" role="status">
          <Check size={16} />
          <span class="grow clipped">This page is in {stash.name}.</span>
        </p>
      ) : (
        <Input aria-label="Note" placeholder="Note (optional)" value={note} onChange={setNote} />
      )}
      <div class="row">
        {stash && member ? (
          <Button key="open" label="Open the stash" class="grow" onClick={() => openApp(`stashes/${stash.id}`)} />
        ) : (
          <Button key="add" label="Stash this page" type="submit" class="primary grow" />
        )}
        <Button label="All open tabs" onClick={stashTabs} />
      </div>
    </form>
  );
}
