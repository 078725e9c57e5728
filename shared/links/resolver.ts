import { escapeBytes } from '../net/escape-bytes.ts';
import { BEYOND_ASCII, decodePiece } from './byte-view.ts';

/** Most links are of this kind, and need no URL parser. */
const PLAIN = /^(?:\/|(?:\.\.\/)*)\w[\w.-]*(?:\/\w[\w.-]*)*\/?$/;
const FOLDER = /^https?:\/\/[^/?#]+(?=\/)([^?#]*\/)/;

/** Makes the addresses of one document absolute. They are pieces of its byte view, without a fragment. */
export function resolverFor(base: string, encoding: string): (address: string) => string | undefined {
  const [folder, path = ''] = FOLDER.exec(base) ?? [];
  const top = (folder ?? '').length - path.length;
  return (address) => {
    if (folder && PLAIN.test(address)) {
      let end = address.startsWith('/') ? top - 1 : folder.length - 1;
      let start = 0;
      for (; address[start] === '.'; start += 3) if (end > top) end = folder.lastIndexOf('/', end - 1);
      // Joining makes a string of its own. A slice would keep the whole page in memory for as long as the address.
      return [folder.slice(0, end + 1), address.slice(start)].join('');
    }
    if (!BEYOND_ASCII.test(address)) return URL.parse(address, base)?.href;
    // A browser sends the path in UTF-8, but the query in the page's own charset.
    const [, ownPath = '', query = ''] = /^([^?]*)(.*)$/s.exec(address) ?? [];
    return URL.parse(decodePiece(ownPath, encoding) + escapeBytes(query), base)?.href;
  };
}
