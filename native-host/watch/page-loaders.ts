import type { Fetcher } from '../../shared/net/fetcher.ts';
import type { Renderer } from '../../shared/render/render-page.ts';
import { rendererWith } from '../../shared/render/renderer.ts';
import type { HeadlessBrowser } from '../browser/browser.ts';
import type { WatchToCheck } from './check-store.ts';

export interface PageLoaders {
  readonly fetcher: Fetcher;
  readonly renderer: Renderer;
}

/** The two ways to load a watch's page. In neither does a public page lead to a private address. */
export function loadersFor(
  { watch, proxy, cookies }: WatchToCheck,
  fetch: Fetcher,
  browser: HeadlessBrowser,
  signal?: AbortSignal,
): PageLoaders {
  const fetcher: Fetcher = (request) => fetch({ ...request, namedUrl: watch.url });
  const driver = browser.driver({ proxy, cookies, silenceMs: watch.timeoutMs }, signal);
  return { fetcher, renderer: rendererWith(driver, fetcher) };
}
