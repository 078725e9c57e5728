import type { BrowserWatch, HandOverContext } from '../../../../shared/watch/hand-over/exchange.ts';
import type { CollectedReport } from '../../../../shared/watch/hand-over/hand-over.ts';
import { changeHandOver, loadBrowserWatch, loadPackedPage, storeCollected } from '../../../storage/watch/hand-overs.ts';
import { installationId } from '../../core/installation.ts';
import { callHost } from '../../host/port.ts';

/** A site may choose its language by this header, which the browser sends by itself and the host would not. */
export function withLanguages(local: BrowserWatch): BrowserWatch {
  const languages = navigator.languages.map((tag, at) => (at ? `${tag};q=${Math.max(10 - at, 1) / 10}` : tag));
  const headers = { 'accept-language': languages.join(','), ...local.secrets.headers };
  return { ...local, secrets: { ...local.secrets, headers } };
}

export async function loadForHost(id: string): Promise<BrowserWatch | 'deleted' | undefined> {
  const local = await loadBrowserWatch(id);
  return typeof local === 'object' ? withLanguages(local) : local;
}

export async function handOverContext(onStored: (collected: CollectedReport) => void): Promise<HandOverContext> {
  const installation = await installationId();
  return {
    collect: (id, after) => callHost('schedule.collect', { installation, id, after }),
    put: (request) => callHost('schedule.put', { installation, ...request }),
    load: loadForHost,
    loadPage: loadPackedPage,
    async store(id, collected): Promise<void> {
      if (await storeCollected(id, collected)) onStored(collected);
    },
    storeReceipt: (id, receipt) => changeHandOver(id, { receipt }),
  };
}
