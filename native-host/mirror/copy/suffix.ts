import mime from 'mime/lite';
import { mediaTypeOf } from '../../../shared/html/snapshot.ts';
import { type LinkKind, syntaxOf } from '../../../shared/links/find-links.ts';

/** Where the usual suffix is not the first that the registry lists, or the type is not registered. */
const USUAL: ReadonlyMap<string, string> = new Map([
  ['audio/mpeg', 'mp3'],
  ['video/quicktime', 'mov'],
  ['image/x-icon', 'ico'],
  ['image/vnd.microsoft.icon', 'ico'],
]);
const SERVER_SIDE = /^(?:php\d?|[ps]html?|aspx?|ashx|jspx?|cgi|cfm|do|action|\d*)$/i;

/**
 * The suffix that a browser needs to open a file rightly from disk: `urlSuffix`, the one in its address, where that will do.
 * Without a content type it is a guess. Suffixes have no dot, and may be empty.
 */
export function suffixFor(urlSuffix: string, contentType: string, kind: LinkKind): string {
  const type = mediaTypeOf(contentType);
  const oneOf = (...good: string[]): string => (good.includes(urlSuffix.toLowerCase()) ? urlSuffix : (good[0] ?? ''));
  if (kind === 'style') return oneOf('css');
  if (kind === 'module' && (type ? type.endsWith('json') : urlSuffix === 'json')) return oneOf('json');
  if (kind === 'script' || kind === 'module' || type.endsWith('javascript')) return oneOf('js', 'mjs');
  if (type === 'text/html') return syntaxOf(type, kind) === 'html' ? oneOf('html', 'htm') : urlSuffix;
  // An .svgz has been unpacked by now.
  if (type === 'image/svg+xml') return oneOf('svg');
  const showsType = !SERVER_SIDE.test(urlSuffix);
  if (type === '') return showsType || (kind !== 'page' && kind !== 'frame') ? urlSuffix : 'html';
  // Servers use these two types for any file that they do not know.
  if (type === 'text/plain') return showsType && !/^x?html?$/i.test(urlSuffix) ? urlSuffix : 'txt';
  if (type === 'application/octet-stream' || mime.getType(urlSuffix) === type) return urlSuffix;
  return oneOf(USUAL.get(type) ?? mime.getExtension(type) ?? urlSuffix);
}
