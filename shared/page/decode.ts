import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { utf8toString } from '@exodus/bytes/utf8.js';
import sniffEncoding from 'html-encoding-sniffer';

interface DecodedPage {
  readonly text: string;
  /** The WHATWG name, such as `UTF-8` or `windows-1252`. */
  readonly encoding: string;
}

/** Decodes as a browser does. A page that declares nothing is UTF-8 when its bytes are valid as such. */
export function decodePage(bytes: Uint8Array, contentType = ''): DecodedPage {
  const declared = declaredEncoding(bytes, contentType);
  if (declared) return { text: legacyHookDecode(bytes, declared), encoding: declared };
  try {
    return { text: utf8toString(bytes), encoding: 'UTF-8' };
  } catch {
    return { text: legacyHookDecode(bytes, 'windows-1252'), encoding: 'windows-1252' };
  }
}

/** Empty when the page declares none. */
export function declaredEncoding(bytes: Uint8Array, contentType: string): string {
  const transportLayerEncodingLabel = /charset\s*=\s*["']?([^\s"';]+)/i.exec(contentType)?.[1];
  try {
    return sniffEncoding(bytes, { transportLayerEncodingLabel, defaultEncoding: '' });
  } catch {
    // The sniffer throws on `content="charset="`, which declares nothing.
    return '';
  }
}
