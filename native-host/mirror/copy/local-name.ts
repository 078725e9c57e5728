import { hash } from 'node:crypto';
import { unescape as percentDecode } from 'node:querystring';
import type { LinkKind } from '../../../shared/links/find-links.ts';
import { suffixFor } from './suffix.ts';

/** In bytes. They leave room for the copy's own folder within the 260 characters that Windows allows a path. */
const MAX_BYTES = { part: 80, folders: 110, query: 40 } as const;
export const OTHER_SITES = '_sites';

export interface NamingFacts {
  readonly url: string;
  readonly kind: LinkKind;
  /** Empty until the reply is in. */
  readonly contentType: string;
  /** From a Content-Disposition header. */
  readonly fileName?: string;
}

/** The name that a file gets unless it is taken. */
export interface PreferredName {
  readonly folders: readonly string[];
  readonly stem: string;
  /** With its dot, or empty. */
  readonly suffix: string;
}

const FORBIDDEN = /[<>:"/\\|?*#%\p{C}\p{Zl}\p{Zp}\ufffd]|^[. ]|[. ]$|~(?=\d)/gu;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]|conin\$|conout\$)(?= *(?:\.|$))/i;
const BEFORE_ROUTE = /[^/#]*(?:\?[^#]*)?#!?\/+/;
const SHORT_SUFFIXES: Readonly<Record<string, string>> = { jpeg: 'jpg', mpeg: 'mpg' };

/** Files of the `home` host lie as they do on the site, so that paths made by its scripts still hold. */
export function preferredName(
  { url, kind, contentType, fileName }: NamingFacts,
  home: string,
  short: boolean,
): PreferredName {
  // A route in the fragment is named like a path: `/#/guide/setup` as `/guide/setup`.
  const { host, pathname, search } = new URL(url.includes('#') ? url.replace(BEFORE_ROUTE, '') : url);
  const parts = pathname
    .slice(1)
    .split('/')
    .map((part) => percentDecode(part));
  const last = parts.pop() ?? '';
  if (host !== home) parts.unshift(OTHER_SITES, host);

  const [, stem = '', urlSuffix = ''] = /^(.*?)(?:\.([a-z\d]{1,12}))?$/is.exec(fileName ?? (last || 'index')) ?? [];
  const suffix = suffixFor(urlSuffix, contentType, kind);
  const query =
    search && !fileName
      ? `_${shortenName(percentDecode(search.slice(1)).replace(/[&+ ]/g, '_'), MAX_BYTES.query)}`
      : '';
  const fullStem = (urlSuffix && urlSuffix !== suffix ? `${stem}.${urlSuffix}` : stem) + query;
  if (short) {
    const ending = (SHORT_SUFFIXES[suffix.toLowerCase()] ?? suffix.toLowerCase()).slice(0, 3);
    return { folders: limitDepth(parts.map(dosName)), stem: dosName(stem + query), suffix: ending && `.${ending}` };
  }
  return { folders: limitDepth(parts.map(portableName)), stem: portableName(fullStem), suffix: suffix && `.${suffix}` };
}

/** Another spelling of a name that is taken, the same on every run. */
export function variantOf(name: string, seed: string, attempt: number, short: boolean): string {
  if (attempt === 0) return name;
  const hashed = shortHash(`${seed} ${attempt}`);
  return short ? name.slice(0, 3) + hashed.slice(0, 5) : `${name}-${hashed}`;
}

export function portableName(name: string): string {
  return (
    shortenName(name.normalize('NFC'), MAX_BYTES.part).replace(FORBIDDEN, '_').replace(WINDOWS_DEVICE, '$&_') || '_'
  );
}

function dosName(name: string): string {
  const plain = name
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\w-]/g, '');
  return plain.slice(0, 8).replace(WINDOWS_DEVICE, '$&_') || '_';
}

function shortenName(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return `${Buffer.from(text)
    .toString('utf8', 0, bytes - 7)
    .replace(/\ufffd+$/, '')}-${shortHash(text)}`;
}

/** Folders past the limit of length become one. */
function limitDepth(folders: string[]): string[] {
  const past = folders.findIndex((_, at) => Buffer.byteLength(folders.slice(0, at + 1).join('/')) > MAX_BYTES.folders);
  return past < 0 ? folders : [...folders.slice(0, past), shortHash(folders.join('/'))];
}

function shortHash(text: string): string {
  return hash('sha1', text).slice(0, 6);
}
