import { scopePrefix } from '../crawl/scope.ts';
import { percentDecoded, withoutFragment } from '../net/address.ts';
import { count } from '../text/format.ts';
import type { BrowserMirror } from './browser-job.ts';

/** The ways to mirror the page under the popup. */
export const MIRROR_MODES = {
  seen: 'This page as I see it',
  next: 'This page and its next pages',
  section: 'This section',
  site: 'Whole site',
} as const;

export type MirrorMode = keyof typeof MIRROR_MODES;

export interface MirrorChoice {
  readonly url: string;
  readonly mode: MirrorMode;
  readonly level?: number;
  readonly useLogin: boolean;
}

export function hasLevels(mode: MirrorMode): boolean {
  return mode === 'section' || mode === 'site';
}

const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');

export function describeScope({ url, mode, level }: MirrorChoice): string {
  if (mode === 'seen') return 'This page as it looks now, without scripts, passwords or hidden form values.';
  if (mode === 'next') return 'This page, then wherever its “next” link leads, to the end of the thread or article.';
  if (level === 1) return 'This page alone, with its images and styles.';
  const pages = level ? `Pages within ${count(level - 1, 'click')} of this one` : 'All pages';
  return `${pages} under ${withoutScheme(scopePrefix(url, mode))}, with their images and styles.`;
}

/** A folder's name that is valid on every system, such as `example.org-docs`. */
export function folderName(text: string): string {
  const name = [...text.replace(/[^\p{L}\p{N}\p{M}._]+/gu, '-')].slice(0, 50).join('');
  return name.replace(/^[-.]+|[-.]+$/g, '').replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)/i, '$1_') || 'site';
}

export function folderFor(url: string, mode: MirrorMode): string {
  const { hostname, pathname } = new URL(hasLevels(mode) ? scopePrefix(url, mode as 'site') : url);
  const path = percentDecoded(pathname.replace(/\.\w+$/, ''));
  return folderName(hostname.replace(/^www\./, '') + path);
}

export function jobFor({ url, mode, level, useLogin }: MirrorChoice): BrowserMirror {
  return {
    kind: 'mirror',
    urls: [withoutFragment(url)],
    folder: folderFor(url, mode),
    scope: mode === 'seen' ? undefined : mode,
    level: mode === 'seen' ? 1 : hasLevels(mode) ? level : undefined,
    useLogin,
    askWhenLarge: true,
  };
}
