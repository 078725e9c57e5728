import '../ui/styles/theme.css';
import './popup.css';
import { Bookmark, Eye, HardDriveDownload, Newspaper, PanelsTopLeft, Waypoints } from 'lucide-preact';
import { render, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { isWebUrl, withoutScheme } from '../../shared/net/address.ts';
import logo from '../icon.svg';
import { openApp } from '../messages/open-app.ts';
import { actOnce } from '../ui/act-once.ts';
import { Button } from '../ui/controls/button.tsx';
import { useRowNavigation } from '../ui/hooks/use-row-navigation.ts';
import { keepFocus } from '../ui/keep-focus.ts';
import { Toasts } from '../ui/toast.tsx';
import type { CurrentPage, PageProps } from './current-page.ts';
import { MapTab } from './sections/map.tsx';
import { MirrorTab } from './sections/mirror.tsx';
import { PluckTab } from './sections/pluck.tsx';
import { Shout } from './sections/shout.tsx';
import { StashTab } from './sections/stash.tsx';
import { UnreadChanges } from './sections/unread-changes.tsx';
import { WatchTab } from './sections/watch.tsx';

const TABS = [
  { title: 'Watch', icon: Eye, Content: WatchTab },
  { title: 'Pluck', icon: Newspaper, Content: PluckTab },
  { title: 'Mirror', icon: HardDriveDownload, Content: MirrorTab },
  { title: 'Map', icon: Waypoints, Content: MapTab },
  { title: 'Stash', icon: Bookmark, Content: StashTab },
];

function ThisPage({ page }: PageProps): VNode {
  const [chosen, choose] = useState(TABS[0]);
  return (
    <section class="stack" aria-label="This page">
      <div>
        <h1 class="clipped">{page.title}</h1>
        <p class="clipped muted">{withoutScheme(page.url)}</p>
      </div>
      <Shout page={page} />
      <div ref={useRowNavigation('button', { across: true })} class="tabs" role="tablist">
        {TABS.map((tab) => (
          <Button
            key={tab.title}
            role="tab"
            class="bare"
            icon={tab.icon}
            iconSize={18}
            label={tab.title}
            aria-selected={tab === chosen}
            onFocus={() => choose(tab)}
            onClick={() => choose(tab)}
          />
        ))}
      </div>
      <div class="stack" role="tabpanel" aria-label={chosen?.title}>
        {chosen && <chosen.Content page={page} />}
      </div>
    </section>
  );
}

function Popup({ page }: { page?: CurrentPage }): VNode {
  return (
    <>
      <header>
        <span class="brand">
          <img src={logo} alt="" width="20" height="20" />
          Sitewake
        </span>
        <Button icon={PanelsTopLeft} label="Open Sitewake" class="quiet" onClick={() => openApp('')} />
      </header>
      <main tabIndex={-1}>
        {page ? (
          <ThisPage page={page} />
        ) : (
          <section>
            <h1>No web page here</h1>
            <p class="muted">Open one to watch, pluck, mirror, map or stash it.</p>
          </section>
        )}
        <UnreadChanges />
      </main>
      <Toasts />
    </>
  );
}

const [{ id, url = '', title } = {}] = await browser.tabs.query({ active: true, currentWindow: true });
const page = id !== undefined && isWebUrl(url) ? { tabId: id, url, title: title || url } : undefined;
render(<Popup page={page} />, document.body);
keepFocus();
actOnce(window);
// Firefox would leave the panel lying over the tab that it has opened.
if (browser.extension.getViews({ type: 'popup' }).includes(window)) browser.tabs.onActivated.addListener(() => close());
