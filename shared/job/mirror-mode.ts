import { scopePrefix, scopeTest } from '../crawl/scope.ts';
import { percentDecoded, withoutFragment, withoutScheme } from '../net/address.ts';
import { count, formatBytes } from '../text/format.ts';
import type { BrowserJob, BrowserMirror } from './browser-job.ts';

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

/** The settings that keep a mirror from taking all that its scope holds, such as `at most 5 pages`. */
export function describeLimits({ maxPages, maxFileBytes, maxTotalBytes, exclude = [] }: BrowserMirror): string[] {
  return [
    maxPages && `at most ${count(maxPages, 'page')}`,
    maxFileBytes && `files up to ${formatBytes(maxFileBytes)}`,
    maxTotalBytes && `at most ${formatBytes(maxTotalBytes)} a run`,
    exclude.length > 0 && `without ${exclude.join(', ')}`,
  ].flatMap((limit) => limit || []);
}

/** The start's folder or host, for a job that takes all that lies there from whichever page it starts. */
function areaOf({ urls: [url, second], scope = 'section', level }: BrowserMirror): string | undefined {
  return url && !second && !level && scope !== 'next' ? `${scope === 'domain'} ${scopePrefix(url, scope)}` : undefined;
}

/** Whether updating `saved` gives all that `wanted` asks for, so that no second copy is needed. */
export function isSameCopy(saved: BrowserJob, wanted: BrowserMirror): boolean {
  if (saved.kind !== 'mirror' || describeLimits(saved).length > 0) return false;
  const identityOf = (job: BrowserMirror): string =>
    JSON.stringify([areaOf(job) ?? [job.urls, job.scope, job.level], Boolean(job.useLogin)]);
  return identityOf(saved) === identityOf(wanted);
}

/** Whether a job is meant to hold the page at `url`. */
export function coversPage(job: BrowserJob, url: string): boolean {
  if (job.kind !== 'mirror' || job.urls.length > 1) return false;
  const [start = ''] = job.urls;
  return start === withoutFragment(url) || (areaOf(job) !== undefined && scopeTest(start, job.scope ?? 'section')(url));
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
