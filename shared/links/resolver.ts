import { escapeBytes } from '../net/escape-bytes.ts';
import { BEYOND_ASCII, decodePiece } from './byte-view.ts';

/** Most links are like `../guide/intro.html` or `https://example.org/guide/`, and need no URL parser. */
const SIMPLE_PATH = /^(?:\/|(?:\.\.\/)*)\w[\w.-]*(?:\/\w[\w.-]*)*\/?$/;
const SIMPLE_URL = /^https?:\/\/(?:(?!xn--)[a-z\d-]+\.)+[a-z]+(?=\/)(?:\/\w[\w.-]*)*\/?$/;
const FOLDER = /^https?:\/\/[^/?#]+(?=\/)([^?#]*\/)/;

/** Makes the addresses of one document absolute. They are parts of its byte view, without a fragment. */
export function resolverFor(base: string, encoding: string): (address: string) => string | undefined {
  const [folder, path = ''] = FOLDER.exec(base) ?? [];
  const originEnd = (folder ?? '').length - path.length;
  return (address) => {
    if (folder && SIMPLE_PATH.test(address)) {
      let end = address.startsWith('/') ? originEnd - 1 : folder.length - 1;
      let start = 0;
      for (; address[start] === '.'; start += 3) if (end > originEnd) end = folder.lastIndexOf('/', end - 1);
      return joined(folder.slice(0, end + 1), address.slice(start));
    }
    if (SIMPLE_URL.test(address)) return joined(address.slice(0, 1), address.slice(1));
    if (!BEYOND_ASCII.test(address)) return URL.parse(address, base)?.href;
    // A browser sends the path in UTF-8, but the query in the page's own charset.
    const [, ownPath = '', query = ''] = /^([^?]*)(.*)$/s.exec(address) ?? [];
    return URL.parse(decodePiece(ownPath, encoding) + escapeBytes(query), base)?.href;
  };
}

/** Makes a string of its own. A slice would keep the whole page in memory for as long as the address. */
function joined(start: string, rest: string): string {
  return [start, rest].join('');
}
