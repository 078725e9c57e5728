import { decodePage } from '../html/decode.ts';
import { CALENDAR_START, FEED_START, PDF_START, SIGNATURE_LENGTH, startOf } from '../html/signatures.ts';
import { isHtmlType, mediaTypeOf, type Snapshot } from '../html/snapshot.ts';
import type { TextRange } from '../html/splice.ts';
import { convert as convertFile } from './file.ts';
import { type Conversion, type Converter, MARKUP, type ReplyBody } from './format.ts';

interface FormatEntry {
  recognizes(body: ReplyBody): boolean;
  /** Chromium's background worker has no `import()`, so vite.config.ts makes these static in the extension. */
  load(): Promise<{ convert: Converter }>;
}

const TEXT_TYPE = /^$|^text\/|json$|xml$|script$|yaml$|^application\/octet-stream$/;
const XML_ENCODING = /^\s*<\?xml[^>]*encoding=["']([\w-]+)/;
/** The bytes that no text holds, by the MIME Sniffing standard. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const BINARY = /[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]/;
const DELIMITED_START = /^\s*[^\s<][^<\n]*[,;\t]/;

const startsWith =
  (signature: RegExp) =>
  ({ text }: ReplyBody): boolean =>
    signature.test(text.slice(0, SIGNATURE_LENGTH));

/** The first entry that recognises a reply and converts it wins. Any other reply is a file. */
const FORMATS: readonly FormatEntry[] = [
  { recognizes: ({ bytes, isText }) => !isText && PDF_START.test(startOf(bytes)), load: () => import('./pdf.ts') },
  { recognizes: startsWith(FEED_START), load: () => import('./feed.ts') },
  { recognizes: startsWith(CALENDAR_START), load: () => import('./calendar.ts') },
  { recognizes: ({ text }) => /^\s*[[{]/.test(text), load: () => import('./json.ts') },
  { recognizes: startsWith(DELIMITED_START), load: () => import('./csv.ts') },
  { recognizes: isHtml, load: () => import('./html.ts') },
  { recognizes: ({ mediaType, isText }) => isText && mediaType.endsWith('xml'), load: () => import('./xml.ts') },
  { recognizes: ({ isText }) => isText, load: () => import('./text.ts') },
];

export interface ConvertedSnapshot extends Conversion {
  readonly url: string;
  /** The ranges of a large page's `html` that are not parsed, in order. */
  readonly omitted?: readonly TextRange[];
}

/** `newer` is the later version that this one will be compared with. */
export async function convertSnapshot(
  snapshot: Snapshot,
  selectors: readonly string[],
  newer?: Conversion,
): Promise<ConvertedSnapshot> {
  const { bytes, contentType, url } = snapshot;
  const text = decodeIfText(snapshot);
  const body = { bytes, mediaType: mediaTypeOf(contentType), isText: text !== undefined, text: text ?? '' };
  const asOlder = await newer?.convertOlder?.(body);
  if (asOlder) return { ...asOlder, url };
  for (const { recognizes, load } of FORMATS) {
    const conversion = recognizes(body) && (await (await load()).convert(body, selectors));
    if (conversion) return { ...conversion, url };
  }
  return { ...convertFile(body), url };
}

function decodeIfText({ bytes, contentType }: Snapshot): string | undefined {
  const mediaType = mediaTypeOf(contentType);
  const start = startOf(bytes);
  if (PDF_START.test(start)) return undefined;
  if (mediaType === 'text/html' && !FEED_START.test(start)) return decodePage(bytes, contentType).text;
  if (!TEXT_TYPE.test(mediaType) && BINARY.test(start)) return undefined;
  const xmlEncoding = XML_ENCODING.exec(start)?.[1];
  const { text } = decodePage(bytes, xmlEncoding ? `${contentType};charset=${xmlEncoding}` : contentType);
  return text.slice(0, 1024).includes('\0') ? undefined : text;
}

function isHtml({ mediaType, isText, text }: ReplyBody): boolean {
  if (isHtmlType(mediaType)) return isText;
  if (mediaType === '' && MARKUP.test(text)) return true;
  return XML_ENCODING.test(text.slice(0, 100)) && /<html[\s>]/.test(text.slice(0, 2048));
}
