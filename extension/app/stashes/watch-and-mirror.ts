import { Eye, HardDriveDownload } from 'lucide-preact';
import { isWebUrl } from '../../../shared/net/address.ts';
import type { LinkToStash } from '../../../shared/stash/stash.ts';
import { count } from '../../../shared/text/format.ts';
import { jobService, watchServiceFor } from '../../messages/services.ts';
import type { MenuItem } from '../../ui/controls/menu.tsx';
import { toast } from '../../ui/toast.tsx';

/** The Watch and Mirror menu items. `name` is given for a whole stash. */
export function watchAndMirror(newLinks: readonly LinkToStash[], name?: string): MenuItem[] {
  const suffix = name === undefined ? '' : ' all';
  const pages = newLinks.filter(({ url }) => isWebUrl(url)).map(({ url, title }) => ({ url, title }));
  const urls = pages.map(({ url }) => url);
  async function watch(): Promise<void> {
    const { added } = await watchServiceFor(urls).add({ pages });
    toast(added > 0 ? `Now watching ${count(added, 'page')}.` : 'Already watched.');
  }
  async function mirror(): Promise<void> {
    await jobService.mirrorPages({ urls, name });
    toast(`Mirroring ${count(urls.length, 'page')}. Jobs shows the progress.`);
  }
  const disabled = pages.length === 0;
  return [
    { label: `Watch${suffix}`, icon: Eye, disabled, run: watch },
    { label: `Mirror${suffix}`, icon: HardDriveDownload, disabled, run: mirror },
  ];
}
