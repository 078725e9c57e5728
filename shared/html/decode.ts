import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { latin1toString } from '@exodus/bytes/single-byte.js';
import { utf8toString } from '@exodus/bytes/utf8.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { isHtmlType, mediaTypeOf, type Snapshot } from './snapshot.ts';

interface DecodedPage {
  readonly text: string;
  /** The WHATWG name, such as `UTF-8` or `windows-1252`. */
  readonly encoding: string;
}

/** The HTML standard wants a charset declared within this many bytes. */
const PRESCAN_BYTES = 1024;
const SNIFF_BYTES = 64;
/** Browsers also obey a `<meta charset>` that follows long scripts and styles. */
const LATE_META_BYTES = 256 * 1024;

/** The stages of a check each decode the same reply. Keeping only the latest keeps memory use low. */
let latest: { readonly bytes: Uint8Array; readonly contentType: string; readonly page: DecodedPage } | undefined;

/** Decodes as a browser does. A page that declares nothing is UTF-8 when its bytes are valid as such. */
export function decodePage(bytes: Uint8Array, contentType = ''): DecodedPage {
  if (latest?.bytes !== bytes || latest.contentType !== contentType)
    latest = { bytes, contentType, page: decode(bytes, contentType) };
  return latest.page;
}

function decode(bytes: Uint8Array, contentType: string): DecodedPage {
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
  // In a script or a JSON file, a `<meta>` is only quoted.
  const maxBytes = isHtmlType(contentType) || !mediaTypeOf(contentType) ? LATE_META_BYTES : PRESCAN_BYTES;
  const sniffer = new Sniffer({ transportLayerEncodingLabel, maxBytes });
  // The sniffer reads all that it is given, even once it has the answer, so it is given little at a time.
  for (let at = 0; at === 0 || at < Math.min(bytes.length, maxBytes); at += SNIFF_BYTES) {
    // It is also slow, so a page that names no charset anywhere is spared it.
    if (at === PRESCAN_BYTES && !/charset/i.test(latin1toString(bytes.subarray(0, maxBytes)))) break;
    sniffer.write(bytes.subarray(at, at + SNIFF_BYTES));
    // A `<meta>` within the first bytes outranks an XML declaration.
    const weakest = at + SNIFF_BYTES < PRESCAN_BYTES ? ResultType.META_TAG : ResultType.XML_ENCODING;
    if (sniffer.resultType <= weakest) break;
  }
  return sniffer.resultType === ResultType.DEFAULT ? '' : sniffer.encoding;
}

/** Ends a content type whose charset came from the user, so that a later setting can replace it. */
const DEFAULT_LABEL = /; charset=[^;]*; default=yes$/;

/** Labels a snapshot with the user's `charset`, unless its server or its content names one. */
export function withDefaultCharset(snapshot: Snapshot, charset: string | undefined): Snapshot {
  let contentType = snapshot.contentType.replace(DEFAULT_LABEL, '');
  if (charset && !declaredEncoding(snapshot.bytes, contentType)) {
    contentType = `${contentType.replace(/;\s*charset\s*=[^;]*/gi, '')}; charset=${charset}; default=yes`;
  }
  return contentType === snapshot.contentType ? snapshot : { ...snapshot, contentType };
}
