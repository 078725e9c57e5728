import { Bookmark, Check } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { linkAddress } from '../../../shared/stash/saved-link.ts';
import { count } from '../../../shared/text/format.ts';
import type { stashMethods } from '../../background/stash/feature.ts';
import { remote } from '../../messages/call.ts';
import { linksInTab } from '../../messages/evaluate-in-tab.ts';
import { openApp } from '../../messages/open-app.ts';
import { afterAccess } from '../../messages/site-access.ts';
import { addToStash, allStashes, FIRST_STASH_NAME, lastUsed, removeFromStash } from '../../storage/stashes.ts';
import { Field } from '../../ui/field.tsx';
import { toast } from '../../ui/toast.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import type { PageProps, PopupSection } from '../section.ts';

function Content({ page }: PageProps): VNode | null {
  const stashes = useLoaded(['stashes'], allStashes);
  /** An id, or empty for a new stash. */
  const [choice, choose] = useState<string>();
  const [name, setName] = useState('');
  const [note, setNote] = useState('');
  if (!stashes) return null;
  const stash = choice === undefined ? lastUsed(stashes) : stashes.find(({ id }) => id === choice);
  const target = stash ? { id: stash.id } : { name };
  const member = stash?.members.find(({ url }) => url === linkAddress(page.url));

  async function stashPage(event: Event): Promise<void> {
    event.preventDefault();
    const links = await linksInTab(page.tabId);
    choose((await addToStash(target, [{ url: page.url, title: page.title, note, links }])).stash.id);
  }

  async function stashTabs(): Promise<void> {
    const added = await remote<typeof stashMethods>('stash', afterAccess([], ['tabs'])).addOpenTabs(target);
    choose(added.stash.id);
    toast(`Added ${count(added.urls.length, 'tab')}.`, () => removeFromStash(added.stash.id, added.urls));
  }

  return (
    <form class="stack" onSubmit={stashPage}>
      {stashes.length > 0 && (
        <Field label="Stash">
          <select value={stash?.id ?? ''} onChange={(event) => choose(event.currentTarget.value)}>
            {stashes.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
            <option value="">New stash…</option>
          </select>
        </Field>
      )}
      {!stash && (
        <Field label="Name of the new stash">
          <input value={name} placeholder={FIRST_STASH_NAME} onInput={(event) => setName(event.currentTarget.value)} />
        </Field>
      )}
      {stash && member ? (
        <p class="notice good row" role="status">
          <Check size={16} />
          <span class="grow clipped">This page is in {stash.name}.</span>
        </p>
      ) : (
        <input
          aria-label="Note"
          placeholder="Note (optional)"
          value={note}
          onInput={(event) => setNote(event.currentTarget.value)}
        />
      )}
      <div class="row">
        {stash && member ? (
          <button key="open" type="button" class="grow" onClick={() => openApp(`stashes/${stash.id}`)}>
            Open the stash
          </button>
        ) : (
          <button key="add" type="submit" class="primary grow">
            Stash this page
          </button>
        )}
        <button type="button" onClick={stashTabs}>
          All open tabs
        </button>
      </div>
    </form>
  );
}

export const section: PopupSection = { place: 'verb', order: 50, title: 'Stash', icon: Bookmark, Content };
