import './daily.css';
import { Download, Ellipsis, Newspaper, Plus, RefreshCw, Square } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { longDate, storiesOf } from '../../../shared/pluck/output/shown-stories.ts';
import { count } from '../../../shared/text/format.ts';
import { pluckService, pluckServiceFor } from '../../messages/services.ts';
import { listPlucks, PLUCKS } from '../../storage/pluck/plucks.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { SearchInput } from '../../ui/controls/field.tsx';
import { openMenu } from '../../ui/controls/menu.tsx';
import { Empty } from '../../ui/empty.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { goTo } from '../route.ts';
import { AddDialog } from './add-dialog.tsx';
import { Columns } from './columns.tsx';
import { exportMenu, importConfig, importTemplate } from './files.ts';
import { dailyTemplate, markAllRead, visitDaily } from './settings.ts';
import { TemplatePreview } from './template-preview.tsx';

/** Up to this many targets, the page has no search box. */
const FEW_TARGETS = 6;

function greeting(): string {
  const hour = new Date().getHours();
  return hour >= 4 && hour < 12 ? 'Good morning' : hour >= 12 && hour < 18 ? 'Good afternoon' : 'Good evening';
}

const SIGNS_OF_READER = ['visibilitychange', 'pointermove', 'pointerdown', 'keydown', 'wheel'];
const NOTE_VISIT_EVERY_MS = 10_000;

/** The time after which items are new. A page that is only left in front is not being read, so a refresh is no visit. */
function useSince(): [since: number | undefined, recordVisit: () => Promise<void>] {
  const [since, setSince] = useState<number>();
  const recordVisit = (): Promise<void> => visitDaily().then(setSince);
  useEffect(() => {
    const left = new AbortController();
    let noted = 0;
    function onSign(): void {
      if (document.hidden || Date.now() - noted < NOTE_VISIT_EVERY_MS) return;
      noted = Date.now();
      void recordVisit();
    }
    void recordVisit();
    for (const type of SIGNS_OF_READER) document.addEventListener(type, onSign, { passive: true, signal: left.signal });
    return () => left.abort();
  }, []);
  return [since, recordVisit];
}

export function DailyPage({ scrollToId }: { scrollToId?: string }): VNode | undefined {
  const plucks = useLoaded([PLUCKS], listPlucks);
  const template = useLoaded(['settings'], dailyTemplate.get);
  const busy = useLoaded([PLUCKS], () => pluckService.refreshing()) ?? [];
  const [since, recordVisit] = useSince();
  const [isAdding, setAdding] = useState(false);
  const ids = plucks?.map(({ id }) => id) ?? [];
  const [wantsFailed, setWantsFailed] = useState(false);
  const [query, setQuery] = useState('');
  const columns = useMemo(
    () => plucks?.map((pluck) => ({ pluck, stories: storiesOf(pluck, since ?? Infinity) })) ?? [],
    [plucks, since],
  );
  if (!plucks || !template || since === undefined) return undefined;

  const newCount = columns.flatMap(({ stories }) => stories.filter(({ isNew }) => isNew)).length;
  const usesTemplate = template.shown && template.text !== '' && plucks.length > 0;
  const isLong = plucks.length > FEW_TARGETS && !usesTemplate;
  const failed = plucks.filter(({ id, result }) => result?.failure && !busy.includes(id));
  const onlyFailed = wantsFailed && isLong && failed.length > 0;
  const lackingAccess = failed.filter(({ result }) => result?.failure?.code === 'no-access');
  const isBusy = busy.length > 0;
  const refreshOrStop = (): unknown => (isBusy ? pluckService.stop() : pluckService.refresh(ids));
  const allowAll = (): unknown =>
    pluckServiceFor(lackingAccess.map(({ target }) => target.url)).refresh(lackingAccess.map(({ id }) => id));
  const showMore = (event: Event): void =>
    openMenu(event, 'More', [
      [{ label: template.text ? 'Edit my template' : 'Write a template', run: () => goTo('daily', 'template') }],
      [
        { label: 'Import webpluck configuration', run: importConfig },
        { label: 'Import webpluck template', run: importTemplate },
      ],
    ]);
  const addButton = (
    <Button
      icon={Plus}
      label="Add a page"
      class={plucks.length > 0 ? undefined : 'primary'}
      onClick={() => setAdding(true)}
    />
  );

  return (
    <div class="daily stack">
      <header class="daily-header row">
        <div class="grow">
          <h1>{longDate(Date.now())}</h1>
          <p class="muted" role="status">
            {greeting()}. {isBusy && `Checking ${count(busy.length, 'page')}… `}
            {failed.length > 0 && `${count(failed.length, 'page')} could not be refreshed. `}
            {failed.length > 0 && isLong && (
              <Button
                label="Only those"
                class="quiet"
                aria-pressed={wantsFailed}
                onClick={() => setWantsFailed(!wantsFailed)}
              />
            )}
            {newCount > 0 && `${count(newCount, 'new item')} since your last visit.`}
            {newCount + busy.length + failed.length === 0 && plucks.length > 0 && 'You are up to date.'}
            {newCount > 0 && (
              <Button label="Mark as read" class="quiet" onClick={() => markAllRead().then(recordVisit)} />
            )}
          </p>
        </div>
        {plucks.length > 0 && (
          <div class="row">
            {isLong && <SearchInput label="Search Daily" value={query} onChange={setQuery} />}
            <Button icon={isBusy ? Square : RefreshCw} label={isBusy ? 'Stop' : 'Refresh'} onClick={refreshOrStop} />
            {addButton}
            <IconButton
              icon={Download}
              label="Export"
              onClick={(event) => openMenu(event, 'Export', exportMenu(plucks, template, since))}
            />
            <IconButton icon={Ellipsis} label="More" onClick={showMore} />
          </div>
        )}
      </header>
      {lackingAccess.length > 1 && (
        <div class="notice warn row">
          <span class="grow">{count(lackingAccess.length, 'target')} need your permission to read their sites.</span>
          <Button label="Allow all" onClick={allowAll} />
        </div>
      )}
      {plucks.length === 0 && (
        <Empty
          icon={Newspaper}
          title="Your own front page"
          text="Take the headlines, prices or pictures that you look up every day. Click one example, and Sitewake gathers them here and marks what is new."
        >
          <div class="row">
            {addButton}
            <Button label="Import from webpluck" onClick={importConfig} />
          </div>
        </Empty>
      )}
      {usesTemplate ? (
        <TemplatePreview template={template} plucks={plucks} />
      ) : (
        <Columns
          columns={onlyFailed ? columns.filter(({ pluck }) => pluck.result?.failure) : columns}
          busy={busy}
          query={isLong ? query : ''}
          scrollToId={scrollToId}
        />
      )}
      {isAdding && <AddDialog onClose={() => setAdding(false)} />}
    </div>
  );
}
