import '../ui/theme.css';
import './popup.css';
import { PanelsTopLeft } from 'lucide-preact';
import { render, type VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { isWebUrl } from '../../shared/net/address.ts';
import logo from '../icon.svg';
import { openApp } from '../messages/open-app.ts';
import { keepFocus } from '../ui/keep-focus.ts';
import { Toasts } from '../ui/toast.tsx';
import { useRowNavigation } from '../ui/use-row-navigation.ts';
import type { CurrentPage, PageProps, PopupSection } from './section.ts';

const sections = Object.values(
  import.meta.glob<PopupSection>('./sections/*.tsx', { eager: true, import: 'section' }),
).sort((a, b) => a.order - b.order);
const verbs = sections.filter((section) => section.place === 'verb');

function ThisPage({ page }: PageProps): VNode {
  const [chosen, choose] = useState(verbs[0]);
  return (
    <section class="stack" aria-label="This page">
      <div>
        <h1 class="clipped">{page.title}</h1>
        <p class="clipped muted">{page.url.replace(/^https?:\/\//, '')}</p>
      </div>
      {sections.map(
        (section) => section.place === 'under-title' && <section.Content key={section.order} page={page} />,
      )}
      <div ref={useRowNavigation('button', { across: true })} class="verbs" role="tablist">
        {verbs.map((verb) => (
          <button
            key={verb.title}
            type="button"
            role="tab"
            aria-selected={verb === chosen}
            onFocus={() => choose(verb)}
            onClick={() => choose(verb)}
          >
            <verb.icon size={18} />
            {verb.title}
          </button>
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
        <button type="button" class="quiet" onClick={() => openApp('')}>
          <PanelsTopLeft size={16} />
          Open Sitewake
        </button>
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
        {sections.map((section) => section.place === 'bottom' && <section.Content key={section.order} />)}
      </main>
      <Toasts />
    </>
  );
}

const [{ id, url = '', title } = {}] = await browser.tabs.query({ active: true, currentWindow: true });
const page = id !== undefined && isWebUrl(url) ? { tabId: id, url, title: title || url } : undefined;
render(<Popup page={page} />, document.body);
keepFocus();
// Firefox would leave the panel lying over the tab that it has opened.
if (browser.extension.getViews({ type: 'popup' }).includes(window)) browser.tabs.onActivated.addListener(() => close());
