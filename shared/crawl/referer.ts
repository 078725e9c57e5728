import { originOf } from './scope.ts';

/** The Referer that a browser would send for a link on `page`. Some sites refuse images without it. */
export function refererHeader(url: string, page: string): Record<string, string> {
  if (page.startsWith('https:') && !url.startsWith('https:')) return {};
  return { referer: originOf(page) === originOf(url) ? page : `${originOf(page)}/` };
}
