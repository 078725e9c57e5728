import './stashes.css';
import { Bookmark, FolderOpen, Plus, SearchX } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StashMember } from '../../../shared/stash/stash.ts';
import { allWordsMatcher } from '../../../shared/text/search.ts';
import { allStashes, lastUsed } from '../../storage/stashes.ts';
import type { StoredStash } from '../../storage/tables/stashes.ts';
import { Button } from '../../ui/controls/button.tsx';
import { SearchInput } from '../../ui/controls/field.tsx';
import { Empty } from '../../ui/empty.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { useRowNavigation } from '../../ui/hooks/use-row-navigation.ts';
import { Page } from '../page.tsx';
import { goTo, hrefTo, type ScreenProps } from '../route.ts';
import { openStashFile } from './actions.ts';
import { NameDialog } from './dialogs.tsx';
import { Members } from './members.tsx';
import { StashView } from './stash-view.tsx';

export function Screen({ path }: ScreenProps): VNode | null {
  const stashes = useLoaded(['stashes'], allStashes);
  const [query, setQuery] = useState('');
  const [naming, setNaming] = useState(false);
  const names = useRowNavigation('a', { group: 'a' });
  if (!stashes) return null;
  const current = stashes.find(({ id }) => id === path[0]) ?? lastUsed(stashes);

  function show(id: string | undefined): void {
    setQuery('');
    if (id) goTo('stashes', id);
  }
  const actions = (
    <>
      {current && (
        <SearchInput label="Search all stashes" placeholder="Search all stashes" value={query} onChange={setQuery} />
      )}
      <Button
        icon={FolderOpen}
        label="Open a file"
        title="An .stx file, a bookmark file or a list of addresses"
        onClick={async () => show(await openStashFile())}
      />
      <Button icon={Plus} label="New stash" class="primary" onClick={() => setNaming(true)} />
    </>
  );

  return (
    <Page title="Stashes" actions={actions}>
      {!current ? (
        <Empty
          icon={Bookmark}
          title="Keep the links that matter"
          text="A stash is a list of links with your notes, ready to share as a page. Choose Stash in the toolbar button, right-click any link, or open a bookmark file."
        />
      ) : query.trim() ? (
        <Results stashes={stashes} query={query} />
      ) : (
        <div class="stashes">
          <nav ref={names} aria-label="Stashes">
            {stashes.map(({ id, name, members }) => (
              <a key={id} href={hrefTo('stashes', id)} aria-current={id === current.id || undefined}>
                <span class="grow clipped">{name}</span>
                <span class="hint">{members.length.toLocaleString('en')}</span>
              </a>
            ))}
          </nav>
          <StashView key={current.id} stash={current} />
        </div>
      )}
      {naming && <NameDialog onMade={show} onClose={() => setNaming(false)} />}
    </Page>
  );
}

function Results({ stashes, query }: { stashes: readonly StoredStash[]; query: string }): VNode {
  const holds = allWordsMatcher(query);
  const matches = ({ title, url, note }: StashMember): boolean => holds(title, url, note);
  const found = stashes.filter(({ members }) => members.some(matches));
  if (found.length === 0)
    return <Empty icon={SearchX} title="Nothing found" text="No title, address or note holds those words." />;
  return (
    <>
      {found.map((stash) => (
        <section key={stash.id} class="stack">
          <h2>{stash.name}</h2>
          <Members stash={stash} only={matches} />
        </section>
      ))}
    </>
  );
}
