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
 * The suffix that a browser needs to open a file rightly from disk: `own`, the one in its address, where that will do.
 * Without a content type it is a guess. Suffixes have no dot, and may be empty.
 */
export function suffixFor(own: string, contentType: string, kind: LinkKind): string {
  const type = mediaTypeOf(contentType);
  const among = (...good: string[]): string => (good.includes(own.toLowerCase()) ? own : (good[0] ?? ''));
  if (kind === 'style') return among('css');
  if (kind === 'module' && (type ? type.endsWith('json') : own === 'json')) return among('json');
  if (kind === 'script' || kind === 'module' || type.endsWith('javascript')) return among('js', 'mjs');
  if (type === 'text/html') return syntaxOf(type, kind) === 'html' ? among('html', 'htm') : own;
  // It has been unpacked, if it was an .svgz.
  if (type === 'image/svg+xml') return among('svg');
  const isTelling = !SERVER_SIDE.test(own);
  if (type === '') return isTelling || (kind !== 'page' && kind !== 'frame') ? own : 'html';
  // Servers say these two of whatever they do not know.
  if (type === 'text/plain') return isTelling && !/^x?html?$/i.test(own) ? own : 'txt';
  if (type === 'application/octet-stream' || mime.getType(own) === type) return own;
  return among(USUAL.get(type) ?? mime.getExtension(type) ?? own);
}
