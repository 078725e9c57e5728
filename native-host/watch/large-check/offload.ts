import type { FetchedPage } from '../../../shared/watch/check/fetch-page.ts';
import { checkListed, type ListCheckOptions, type ListedResult } from '../check-listed.ts';
import type { WatchToCheck } from '../check-store.ts';
import type { PageLoaders } from '../page-loaders.ts';

/** Like `checkListed`, but a large page is compared in another process, whose death fails only this watch. */
export async function checkOffloadingLargePages(
  listed: WatchToCheck,
  loaders: PageLoaders,
  options: ListCheckOptions,
): Promise<ListedResult> {
  let large: FetchedPage | undefined;
  const onLargePage = (fetched: FetchedPage): never => {
    large = fetched;
    throw new Error('The check goes on in another process.');
  };
  const result = await checkListed(listed, loaders, { ...options, onLargePage });
  if (!large) return result;

  const { store, signal, intervalMs, retry, accept } = options;
  const { snapshot, validators, requests } = large;
  try {
    const { checkInSubprocess } = await import('./subprocess-check.ts');
    const check = {
      listed,
      options: { intervalMs, retry, accept },
      store: { kind: store.kind, folder: store.folder },
      snapshot,
      validators,
      requests,
    };
    return await checkInSubprocess(check, signal);
  } catch (error) {
    // The failure is stored and sent like that of a request.
    const fail = (): Promise<never> => Promise.reject(error);
    return checkListed(listed, { fetcher: fail, renderer: fail }, options);
  }
}
