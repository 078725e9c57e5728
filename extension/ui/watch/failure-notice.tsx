import './watch.css';
import type { VNode } from 'preact';
import browser from 'webextension-polyfill';
import type { WatchFailure } from '../../../shared/watch/state.ts';
import { appUrl } from '../../messages/open-app.ts';
import { watchService, watchServiceFor } from '../../messages/services.ts';
import { askSiteAccess } from '../../messages/site-access.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { changeWatches, getSecrets, watchAddress } from '../../storage/watch/watches.ts';
import { Button } from '../controls/button.tsx';
import { withTypedCommand } from '../typed-command.ts';

type Fix = readonly [label: string, run: () => unknown];

/** Opens a screen in this tab, or from the popup in a new one. */
function show(route: string): unknown {
  const url = appUrl(route);
  return url.startsWith(`${location.origin}${location.pathname}`) ? location.assign(url) : browser.tabs.create({ url });
}

async function moveTo(id: string, url: string): Promise<void> {
  if (!(await askSiteAccess([url]))) return;
  // The password and headers belong to the old site. The secrets of steps know their own origin.
  const { webhooks, stepSecrets } = await getSecrets(id);
  await changeWatches([id], () => ({ url: watchAddress(url), secrets: { webhooks, stepSecrets } }));
}

function fixesFor({ id, watch: { url } }: WatchRow, { code, message, movedTo }: WatchFailure): Fix[] {
  const open = (): unknown => browser.tabs.create({ url });
  const edit = (): unknown => show(`watches/${id}/edit`);
  if (code === 'moved' && movedTo) return [['Watch the new address', () => moveTo(id, movedTo)]];
  const fixes: Readonly<Record<string, Fix[]>> = {
    'signed-out': [['Sign in', open], ...(message.includes('401') ? [['Enter password', edit] as const] : [])],
    'no-access': [['Allow this site', () => watchServiceFor([url]).check(id)]],
    'redirect-blocked': [
      ['Follow the redirect', () => show(`watches/${id}/redirect`)],
      ['Sign in', open],
    ],
    'region-missing': [['Pick the region again', () => watchService.openAndPick(id)]],
    'step-failed': [['Edit the steps', () => show(`watches/${id}/steps`)]],
    'sign-in-failed': [['Edit the steps', () => show(`watches/${id}/steps`)]],
    'bad-selector': [['Edit the regions', edit]],
    'not-text': [['Edit the conditions', edit]],
    'storage-full': [['Keep less history', () => show('settings')]],
    'content-elsewhere': [['Edit the address', edit]],
    offline: [],
  };
  return fixes[code] ?? [['Open the page', open]];
}

/** Says why the last check failed, and offers buttons to fix it. After a good check, it says what cannot be seen. */
export function FailureNotice({ row }: { row: WatchRow }): VNode | null {
  const { failure, blindSpot } = row.state;
  if (!failure) return blindSpot ? <p class="notice watch-notice">{blindSpot}</p> : null;
  return (
    <div class="row notice bad watch-notice">
      <p>{withTypedCommand(failure.message)}</p>
      {fixesFor(row, failure).map(([label, run]) => (
        <Button key={label} label={label} onClick={run} />
      ))}
      {failure.isJudged && <Button label="This is the page now" onClick={() => watchService.accept(row.id)} />}
    </div>
  );
}
