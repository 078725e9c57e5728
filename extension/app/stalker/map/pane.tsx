import './map.css';
import { FolderOpen, ListChecks, Minus, Plus, Scan, Unlink } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { count } from '../../../../shared/text/format.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { SearchInput } from '../../../ui/controls/field.tsx';
import { KeyHint } from '../../../ui/key-hint.tsx';
import { CircleAddress, circleOf } from '../circles/circle.tsx';
import { mapCounts, mapPages, siteMap } from '../crawl/session.ts';
import { type PaneProps, WindowFrame } from '../workspace/frame.tsx';
import { fileItems, openMapFile } from './files.ts';
import { LinkReportDialog } from './link-report.tsx';
import { MapState } from './state.ts';
import { MapSurface } from './surface.tsx';

export function MapPane({ window }: PaneProps): VNode {
  const map = siteMap.value;
  const pages = mapPages.value;
  const state = useMemo(() => new MapState(), [map]);
  const [listing, setListing] = useState(false);
  const { broken } = mapCounts.value;
  const selected = pages[state.selected.value ?? -1];
  const { allLinks, query, matches } = state;
  function toggleAllLinks(): void {
    allLinks.value = !allLinks.value;
  }

  const tools = pages.length > 0 && (
    <>
      <Button
        icon={broken > 0 ? Unlink : ListChecks}
        iconSize={14}
        label={broken > 0 ? count(broken, 'broken link') : 'Link report'}
        class={broken > 0 ? 'quiet danger' : 'quiet'}
        onClick={() => setListing(true)}
      />
      <Button label="All links" class="quiet" aria-pressed={allLinks.value} onClick={toggleAllLinks} />
      <SearchInput
        label="Search the map"
        value={query.value}
        onChange={(text) => state.search(text)}
        onKeyDown={(event) => event.key === 'Enter' && state.step(event.shiftKey ? -1 : 1)}
      />
    </>
  );

  return (
    <WindowFrame window={window} tools={tools} menu={() => [fileItems(allLinks.value)]}>
      {pages.length === 0 ? (
        <div class="pane-hint stack">
          <p>Open an address in the Crawler, and its site grows here: pages as circles, links as lines.</p>
          <Button icon={FolderOpen} iconSize={14} label="Open a saved map" onClick={openMapFile} />
        </div>
      ) : (
        <div class="map">
          <KeyHint>Arrows pan · + − 0 zoom · N P pages · Enter menu</KeyHint>
          <MapSurface key={map} pages={pages} state={state} />
          <div class="map-caption" role="status">
            {selected && <CircleAddress circle={circleOf(selected)} />}
            {selected && (
              <p class="clipped muted">
                {[selected.title, selected.problem, selected.links.length > 0 && count(selected.links.length, 'link')]
                  .filter(Boolean)
                  .join(' · ')}
              </p>
            )}
          </div>
          <p class="map-matches" role="status">
            {matches.value && count(matches.value.length, 'match', 'matches')}
            {matches.value?.length ? '. Enter goes to the next.' : ''}
          </p>
          <div class="map-zoom">
            <IconButton icon={Plus} label="Zoom in" data-repeats tabIndex={-1} onClick={() => state.zoom(1.6)} />
            <IconButton icon={Minus} label="Zoom out" data-repeats tabIndex={-1} onClick={() => state.zoom(1 / 1.6)} />
            <IconButton
              icon={Scan}
              label="Show the whole map"
              tabIndex={-1}
              onClick={() => state.setCamera(undefined)}
            />
          </div>
        </div>
      )}
      {listing && (
        <LinkReportDialog
          onClose={() => setListing(false)}
          onVisit={(index) => {
            setListing(false);
            state.centerOn(index);
          }}
        />
      )}
    </WindowFrame>
  );
}
