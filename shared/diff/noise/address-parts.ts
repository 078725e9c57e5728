import { isOpaque, kindOfBoth, type ValueKind } from './address-values.ts';

/** An address from `normalizeAddress`, taken apart. */
export interface AddressParts {
  /** The scheme and the host. Empty for a page whose own address is unknown. */
  readonly origin: string;
  /** The last is the file's name, or empty. */
  readonly segments: readonly string[];
  /** Those of the fragment start with `#`, and the rest of the fragment has the name `#`. */
  readonly parameters: ReadonlyMap<string, string>;
}

/** One part in which two addresses differ. A side that lacks the part has the empty string. */
export interface PartDifference {
  readonly where: 'origin' | 'folder' | 'file' | 'parameter';
  /** A parameter's name, or a segment's index. `moved` stands for folders that were added or dropped. */
  readonly name: string;
  readonly before: string;
  readonly after: string;
  readonly kind: ValueKind;
}

export const PICTURE_TYPE = /(?:\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|jxl)){1,2}$/i;
const SIZE_SUFFIX = /(?:[-_](?:\d{3,4}x\d{0,4}|(\d\d)x\1|\d{3,4}w|scaled)|@\dx|=[swh]\d{2,4}(?:-[a-z]+\d*){0,6}){1,3}$/;
/** A resizer's options as a folder: `400x300`, `w_400,c_fill` or `width=400,format=auto`. */
const SIZE_FOLDER =
  /^(?:\d{2,4}x\d{1,4}|(?:[a-z]+[_=][\w.:]+,)*(?:[whqf]|width|height|dpr)[_=](?:[\d.]+|auto)(?:,.*)?)$/;

export function partsOf(address: string): AddressParts {
  const [, origin = '', path = '', query = '', fragment = ''] =
    /^([a-z]+:\/\/[^/]*)?([^?#]*)\??([^#]*)#?(.*)$/s.exec(address) ?? [];
  const parameters = new Map<string, string>();
  const add = (name: string, value: string): void => {
    parameters.set(name, parameters.has(name) ? `${parameters.get(name)},${value}` : value);
  };
  const addAll = (text: string, prefix: string): void => {
    for (const [, name = '', escaped = ''] of text.matchAll(/([^&=]+)=?([^&]*)/g)) {
      const value = escaped.replace(/%2[356]/g, decodeURIComponent);
      // A query may be a bare token, as in `logo.png?1767225600`.
      if (value === '' && /\d/.test(name)) add(prefix || '?', name);
      else add(prefix + name, value || '=');
    }
  };
  addAll(query, '');
  const [, route = '', routeQuery = ''] = /^([^?]*)\??(.*)$/s.exec(fragment) ?? [];
  if (route) add('#', route);
  addAll(routeQuery, '#');
  return { origin, segments: path.split('/'), parameters };
}

export function fileOf({ segments }: AddressParts): string {
  return segments.at(-1) ?? '';
}

/** A picture's name without its format and size, which differ between copies of one picture. */
export function pictureName(file: string): string {
  return file.replace(PICTURE_TYPE, '').replace(SIZE_SUFFIX, '');
}

/** A picture's name without the hash that a build adds: `logo` of `logo.3f9a1c7e.png`. */
export function withoutHash(name: string): string {
  const [, stem = name, hash = ''] = /^(.+)[._-]([a-z\d]{6,})$/i.exec(name) ?? [];
  return isOpaque(hash) ? stem : name;
}

export function differingParts(before: AddressParts, after: AddressParts, isImage: boolean): PartDifference[] {
  const parts: PartDifference[] = [];
  const compare = (where: PartDifference['where'], name: string, one = '', other = ''): void => {
    if (one !== other) parts.push({ where, name, before: one, after: other, kind: kindOfBoth(one, other) });
  };
  compare('origin', '', before.origin, after.origin);
  const foldersOf = ({ segments }: AddressParts): string[] =>
    segments.slice(0, -1).map((folder) => (isImage && SIZE_FOLDER.test(folder) ? '' : folder));
  const [older, newer] = [foldersOf(before), foldersOf(after)];
  if (older.length === newer.length) {
    for (const [index, folder] of older.entries()) compare('folder', String(index), folder, newer[index]);
  } else compare('folder', 'moved', ...differingMiddle(older.filter(Boolean), newer.filter(Boolean)));
  const nameOf = (address: AddressParts): string => (isImage ? pictureName(fileOf(address)) : fileOf(address));
  compare('file', String(after.segments.length - 1), nameOf(before), nameOf(after));
  for (const name of new Set([...before.parameters.keys(), ...after.parameters.keys()]))
    compare('parameter', name, before.parameters.get(name), after.parameters.get(name));
  return parts;
}

function differingMiddle(a: readonly string[], b: readonly string[]): [string, string] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [a.slice(head, a.length - tail).join('/'), b.slice(head, b.length - tail).join('/')];
}
