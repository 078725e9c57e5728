import { type FileInfo, FileType, parseList } from 'basic-ftp';
import { DAY, MINUTE, SECOND } from '../../../shared/text/duration.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';
import type { RemoteEntry, RemoteListing } from '../interface/file-system.ts';
import { isPlainName } from '../interface/plain-name.ts';
import type { WireCharset } from './charset.ts';

export const LISTING_BYTES = 64 * 1024 * 1024;
const WINDOWS_LINK = /^(\d\S+ +\S+ +)<(?:JUNCTION|SYMLINKD?)>( .*?)(?: \[[^[]*\])?$/;
/** Pure-FTPd's own record, which it lists but lets nobody read, replace or delete. */
const QUOTA_FILE = '.ftpquota';
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';

/** Reads MLSD, Unix and DOS listings. Line by line, because basic-ftp drops what it cannot read without a word. */
export function parseListing(wire: string, charset: WireCharset, now: number): RemoteListing {
  const listing: RemoteListing = { entries: [], unparsed: [], undecodable: [] };
  for (const line of wire.split(/\r?\n/)) {
    if (/^\s*$|^total \d\S*$|^(\S*;)?type=[cp]dir;/i.test(line)) continue;
    const found = parseLine(line);
    if (found?.length === 0 && /^(\S+; |[^;]* )\.\.?$/.test(line)) continue;
    const [file] = found ?? [];
    const name = file && charset.fromWire(file.name);
    if (file && name === undefined) listing.undecodable.push(Buffer.from(file.name, 'latin1').toString());
    else if (file && name && isPlainName(name) && Number.isSafeInteger(file.size)) {
      listing.entries.push(entryOf(file, name, now));
    } else listing.unparsed.push(line);
  }
  return listing;
}

function parseLine(line: string): FileInfo[] | undefined {
  // basic-ftp would cut a name short at a carriage return, and takes any line that starts with a space for a name.
  if (/[\r\0]|^ \D/.test(line) || line.length > 4096) return undefined;
  // Nor does it know the marks of SELinux and macOS after the mode, or that a type may have capitals.
  const plain = line
    .replace(/^([-a-zST]{10})[.@]/, '$1')
    .replace(/(?<=^|^\S*;)type=(file|dir);/i, (fact) => fact.toLowerCase());
  return tryOrUndefined(() => (WINDOWS_LINK.test(plain) ? parseWindowsLink(plain) : parseList(plain)));
}

/** `03-09-19  02:05PM  <JUNCTION>  media [D:\media]`, which basic-ftp can read only as a folder. */
function parseWindowsLink(line: string): FileInfo[] {
  const files = parseList(line.replace(WINDOWS_LINK, '$1<DIR>$2'));
  for (const file of files) file.type = FileType.SymbolicLink;
  return files;
}

function entryOf(file: FileInfo, name: string, now: number): RemoteEntry {
  const { permissions, modifiedAt, uniqueID } = file;
  const kind = file.isFile ? 'file' : file.isDirectory ? 'folder' : file.isSymbolicLink ? 'link' : 'other';
  const mode = permissions && permissions.user * 64 + permissions.group * 8 + permissions.world;
  const time = modifiedAt ? Math.floor(modifiedAt.getTime() / SECOND) * SECOND : listedTime(file.rawModifiedAt, now);
  const precisionMs = modifiedAt ? SECOND : file.rawModifiedAt.includes(':') ? MINUTE : DAY;
  const folderId = kind === 'folder' ? uniqueID : undefined;
  return { name, kind: name === QUOTA_FILE ? 'reserved' : kind, size: file.size, time, precisionMs, mode, folderId };
}

/** `Mar 9 14:05`, `9 Mar 2019`, `2019-03-09 14:05` or `03-09-19 02:05PM`. */
function listedTime(text: string, now: number): number | undefined {
  const [, date = '', hours, minutes, half] = /^(.*?)(?: (\d+):(\d+)([ap]m)?)?$/i.exec(text) ?? [];
  const hour = half ? (Number(hours) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hours ?? 0);
  const at = (year: number, month: number, day: number): number =>
    Date.UTC(year, month, day, hour, Number(minutes ?? 0));
  const [first = Number.NaN, second, third] = date.match(/\d+/g)?.map(Number) ?? [];
  const month = MONTHS.indexOf(/[a-z]{3}/i.exec(date)?.[0].toLowerCase() ?? '?') / 3;
  if (second !== undefined && third !== undefined) {
    if (first > 31) return at(first, second - 1, third) || undefined;
    return at(third < 70 ? third + 2000 : third, first - 1, second) || undefined;
  }
  if (!Number.isInteger(month)) return undefined;
  // With a time of day there is no year: it is the latest such date that is not in the future.
  const year = second ?? new Date(now + DAY).getUTCFullYear();
  return at(second === undefined && at(year, month, first) > now + DAY ? year - 1 : year, month, first) || undefined;
}

export function parseFtpTime(text: string): number | undefined {
  const iso = text.replace(/^(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(?!\d).*/s, '$1-$2-$3T$4:$5:$6Z');
  const time = iso === text ? Number.NaN : Date.parse(iso);
  return Number.isNaN(time) ? undefined : time;
}
