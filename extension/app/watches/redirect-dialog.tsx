import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { LIMITS } from '../../../shared/limits.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import { pause } from '../../../shared/pause.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { watchServiceFor } from '../../messages/services.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';

/**
 * Without permission for the target site, `fetch` does not reveal where a redirect leads. The address of a tab does.
 */
async function findRedirectTarget(url: string): Promise<string> {
  if (!(await browser.permissions.request({ permissions: ['tabs'] }))) {
    throw new Trouble('no-access', 'Sitewake needs to see the address of a tab to find out.');
  }
  const id = (await browser.tabs.create({ url, active: false })).id as number;
  try {
    for (const began = Date.now(); Date.now() - began < LIMITS.silenceMs; ) {
      const tab = await browser.tabs.get(id);
      if (tab.url && isWebUrl(tab.url) && tab.status === 'complete') return tab.url;
      await pause(100);
    }
    throw new Trouble('timeout', 'The page did not finish loading.');
  } finally {
    await browser.tabs.remove(id);
  }
}

export function RedirectDialog({ row, onClose }: { row: WatchRow; onClose(): void }): VNode {
  const [target, setTarget] = useState<string>();
  const submit = target
    ? { label: `Allow ${new URL(target).hostname}`, run: () => watchServiceFor([target]).check(row.id) }
    : undefined;
  return (
    <Dialog title="Follow the redirect" submit={submit} onClose={onClose}>
      {target ? (
        <p class="notice">The page leads to {target}</p>
      ) : (
        <>
          <p>
            The page leads to a site that Sitewake may not read. To learn which, Sitewake opens it in a tab for a moment
            and looks at the tab’s address.
          </p>
          <div class="row end">
            <Button
              label="Find out where"
              class="primary"
              onClick={() => findRedirectTarget(row.watch.url).then(setTarget)}
            />
          </div>
        </>
      )}
    </Dialog>
  );
}
