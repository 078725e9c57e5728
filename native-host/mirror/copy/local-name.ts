import { hash } from 'node:crypto';
import { unescape as percentDecode } from 'node:querystring';
import type { LinkKind } from '../../../shared/links/find-links.ts';
import { suffixFor } from './suffix.ts';

/** In bytes. They leave room for the copy's own folder within the 260 characters that Windows allows a path. */
const LONGEST = { part: 80, folders: 110, query: 40 } as const;
const OTHER_SITES = '_sites';

export interface NamingFacts {
  readonly url: string;
  readonly kind: LinkKind;
  /** Empty until the reply is in. */
  readonly contentType: string;
  /** From a Content-Disposition header. */
  readonly fileName?: string;
}

/** The name that a file would like. Whether it is free is another matter. */
export interface PreferredName {
  readonly folders: readonly string[];
  readonly stem: string;
  /** With its dot, or empty. */
  readonly suffix: string;
}

const FORBIDDEN = /[<>:"/\\|?*#%\p{C}\p{Zl}\p{Zp}\ufffd]|^[. ]|[. ]$|~(?=\d)/gu;
const DEVICE = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]|conin\$|conout\$)(?= *(?:\.|$))/i;
const SHORT_SUFFIXES: Readonly<Record<string, string>> = { jpeg: 'jpg', mpeg: 'mpg' };

/** Files of the `home` host lie as they do on the site, so that paths made by its scripts still hold. */
export function preferredName(
  { url, kind, contentType, fileName }: NamingFacts,
  home: string,
  short: boolean,
): PreferredName {
  const { host, pathname, search } = new URL(url);
  const parts = pathname
    .slice(1)
    .split('/')
    .map((part) => percentDecode(part));
  const last = parts.pop() ?? '';
  if (host !== home) parts.unshift(OTHER_SITES, host);

  const [, stem = '', own = ''] = /^(.*?)(?:\.([a-z\d]{1,12}))?$/is.exec(fileName ?? (last || 'index')) ?? [];
  const suffix = suffixFor(own, contentType, kind);
  const query =
    search && !fileName ? `_${cut(percentDecode(search.slice(1)).replace(/[&+ ]/g, '_'), LONGEST.query)}` : '';
  const fullStem = (own && own !== suffix ? `${stem}.${own}` : stem) + query;
  if (short) {
    const ending = (SHORT_SUFFIXES[suffix.toLowerCase()] ?? suffix.toLowerCase()).slice(0, 3);
    return { folders: shallow(parts.map(dosName)), stem: dosName(stem + query), suffix: ending && `.${ending}` };
  }
  return { folders: shallow(parts.map(portableName)), stem: portableName(fullStem), suffix: suffix && `.${suffix}` };
}

/** Another spelling of a name that is taken, the same on every run. */
export function variantOf(name: string, seed: string, attempt: number, short: boolean): string {
  if (attempt === 0) return name;
  const mark = markOf(`${seed} ${attempt}`);
  return short ? name.slice(0, 3) + mark.slice(0, 5) : `${name}-${mark}`;
}

export function portableName(name: string): string {
  return cut(name.normalize('NFC'), LONGEST.part).replace(FORBIDDEN, '_').replace(DEVICE, '$&_') || '_';
}

function dosName(name: string): string {
  const plain = name
    .normalize('NFD')
    .toLowerCase()
    .replace(/[^\w-]/g, '');
  return plain.slice(0, 8).replace(DEVICE, '$&_') || '_';
}

function cut(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return `${Buffer.from(text)
    .toString('utf8', 0, bytes - 7)
    .replace(/\ufffd+$/, '')}-${markOf(text)}`;
}

/** Folders past the limit of length become one. */
function shallow(folders: string[]): string[] {
  const past = folders.findIndex((_, at) => Buffer.byteLength(folders.slice(0, at + 1).join('/')) > LONGEST.folders);
  return past < 0 ? folders : [...folders.slice(0, past), markOf(folders.join('/'))];
}

function markOf(text: string): string {
  return hash('sha1', text).slice(0, 6);
}
