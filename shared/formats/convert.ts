import { decodePage } from '../html/decode.ts';
import { isHtmlType, mediaTypeOf, type Snapshot } from '../html/snapshot.ts';
import type { TextRange } from '../html/splice.ts';
import { convert as convertFile } from './file.ts';
import type { Conversion, Converter, ReplyBody } from './format.ts';

interface FormatEntry {
  recognizes(body: ReplyBody): boolean;
  /** Chromium's background worker has no `import()`, so vite.config.ts makes these static in the extension. */
  load(): Promise<{ convert: Converter }>;
}

const TEXT_TYPE = /^$|^text\/|json$|xml$|script$|yaml$|^application\/octet-stream$/;
const XML_ENCODING = /^<\?xml[^>]*encoding=["']([\w-]+)/;
const FEED_START = /^\s*(?:<[?!][^>]*>\s*)*<(?:rss|feed|rdf:RDF)[\s>]/i;

/** The first entry that recognises a reply and converts it wins. Any other reply is a file. */
const FORMATS: readonly FormatEntry[] = [
  { recognizes: isHtml, load: () => import('./html.ts') },
  { recognizes: ({ text }) => FEED_START.test(text.slice(0, 2048)), load: () => import('./feed.ts') },
  { recognizes: ({ text }) => /^\s*[[{]/.test(text), load: () => import('./json.ts') },
  {
    recognizes: ({ mediaType, text }) => mediaType === '' && /<[a-z!][^<>]*>/i.test(text),
    load: () => import('./html.ts'),
  },
  { recognizes: ({ mediaType, isText }) => isText && mediaType.endsWith('xml'), load: () => import('./xml.ts') },
  { recognizes: ({ isText }) => isText, load: () => import('./text.ts') },
];

export interface ConvertedSnapshot extends Conversion {
  readonly url: string;
  /** The ranges of a large page's `html` that are not parsed, in order. */
  readonly omitted?: readonly TextRange[];
}

export async function convertSnapshot(snapshot: Snapshot, selectors: readonly string[]): Promise<ConvertedSnapshot> {
  const { bytes, contentType, url } = snapshot;
  const text = decodeIfText(snapshot);
  const body = { bytes, mediaType: mediaTypeOf(contentType), isText: text !== undefined, text: text ?? '' };
  for (const { recognizes, load } of FORMATS) {
    const conversion = recognizes(body) && (await (await load()).convert(body, selectors));
    if (conversion) return { ...conversion, url };
  }
  return { ...convertFile(body), url };
}

function decodeIfText({ bytes, contentType }: Snapshot): string | undefined {
  const mediaType = mediaTypeOf(contentType);
  if (mediaType === 'text/html') return decodePage(bytes, contentType).text;
  if (!TEXT_TYPE.test(mediaType)) return undefined;
  const xmlEncoding = XML_ENCODING.exec(String.fromCharCode(...bytes.subarray(0, 100)))?.[1];
  const { text } = decodePage(bytes, `${contentType};charset=${xmlEncoding}`);
  return text.startsWith('%PDF-') || text.slice(0, 1024).includes('\0') ? undefined : text;
}

function isHtml({ mediaType, isText, text }: ReplyBody): boolean {
  if (isHtmlType(mediaType)) return isText;
  return XML_ENCODING.test(text.slice(0, 100)) && /<html[\s>]/.test(text.slice(0, 2048));
}
