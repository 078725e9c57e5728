import { decodePage } from '../html/decode.ts';
import { select } from '../html/select.ts';
import { kindOf, type SelectorKind } from '../html/selector-kind.ts';
import { CALENDAR_START, FEED_START, PDF_START, SIGNATURE_LENGTH, startOf } from '../html/signatures.ts';
import { isHtmlType, mediaTypeOf, type Snapshot } from '../html/snapshot.ts';
import type { TextRange } from '../html/splice.ts';
import { Trouble } from '../trouble.ts';
import { convert as convertFile } from './file.ts';
import { type Conversion, type Converter, MARKUP, type ReplyBody, type Selection } from './format.ts';

type FormatName = 'html' | 'feed' | 'xml' | 'json' | 'csv' | 'calendar' | 'pdf' | 'text' | 'file';

interface FormatEntry {
  readonly name: FormatName;
  recognizes(body: ReplyBody): boolean;
  /** Chromium's background worker has no `import()`, so vite.config.ts makes these static in the extension. */
  load(): Promise<{ convert: Converter }>;
}

const TEXT_TYPE = /^$|^text\/|json$|xml$|script$|yaml$|^application\/octet-stream$/;
const XML_DECLARATION = /^\s*<\?xml\s/;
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
  {
    name: 'pdf',
    recognizes: ({ bytes, isText }) => !isText && PDF_START.test(startOf(bytes)),
    load: () => import('./pdf.ts'),
  },
  { name: 'feed', recognizes: startsWith(FEED_START), load: () => import('./feed.ts') },
  { name: 'calendar', recognizes: startsWith(CALENDAR_START), load: () => import('./calendar.ts') },
  { name: 'json', recognizes: ({ text }) => /^\s*[[{]/.test(text), load: () => import('./json.ts') },
  { name: 'csv', recognizes: startsWith(DELIMITED_START), load: () => import('./csv.ts') },
  { name: 'html', recognizes: isHtml, load: () => import('./html.ts') },
  { name: 'xml', recognizes: isXml, load: () => import('./xml.ts') },
  { name: 'text', recognizes: ({ isText }) => isText, load: () => import('./text.ts') },
];

const SELECTORS: Readonly<Record<FormatName, [what: string, ...kinds: SelectorKind[]]>> = {
  html: ['an HTML page', 'CSS', 'XPath'],
  feed: ['a feed', 'CSS', 'XPath'],
  xml: ['XML', 'CSS', 'XPath'],
  json: ['JSON', 'JSONPath'],
  csv: ['a CSV table', 'CSS'],
  calendar: ['a calendar'],
  pdf: ['a PDF'],
  text: ['plain text'],
  file: ['a binary file'],
};

/** Throws for the first selector that cannot apply to the format. */
export function requireUsableSelectors(format: FormatName, selectors: readonly string[]): void {
  const [what, ...kinds] = SELECTORS[format];
  const unusable = selectors.find((selector) => !kinds.includes(kindOf(selector)));
  if (unusable === undefined) return;
  const example = format === 'json' ? ', such as $.price' : '';
  const advice =
    kinds.length > 0 ? `Use ${kinds.join(' or ')}${example}.` : 'It has no parts to select, so remove the selector.';
  throw new Trouble(
    'bad-selector',
    `The ${kindOf(unusable)} selector "${unusable}" cannot apply to ${what}. ${advice}`,
  );
}

/** Loads the libraries that these selectors need. */
export async function loadSelection(selectors: readonly string[]): Promise<Selection> {
  const kinds = selectors.map(kindOf);
  const xpath = kinds.includes('XPath') ? await import('../html/xpath.ts') : undefined;
  const jsonPath = kinds.includes('JSONPath') ? await import('./json-path.ts') : undefined;
  return {
    selectors,
    inTree(context, selector, step): ReturnType<Selection['inTree']> {
      if (kindOf(selector) === 'CSS') return select(context, selector);
      return (kindOf(selector) === 'XPath' && xpath?.selectByXPath(context, selector, step)) || [];
    },
    inJson: (root, selector, step) =>
      (kindOf(selector) === 'JSONPath' && jsonPath?.selectByJsonPath(root, selector, step)) || [],
  };
}

export interface ConvertedSnapshot extends Conversion {
  readonly format?: FormatName;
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
  const selection = await loadSelection(selectors);
  const converted = (conversion: Conversion, format: FormatName): ConvertedSnapshot => {
    // The older version may be from before the selectors were written, or of another format.
    if (!newer) requireUsableSelectors(format, selectors);
    const isUsable =
      SELECTORS[format].length > 1 && (conversion.select || selectors.every((each) => kindOf(each) === 'CSS'));
    return { ...conversion, ...(!isUsable && selectors.length > 0 && { select: () => [] }), url, format };
  };
  for (const { name, recognizes, load } of FORMATS) {
    const conversion = recognizes(body) && (await (await load()).convert(body, selection));
    if (conversion) return converted(conversion, name);
  }
  return converted(convertFile(body), 'file');
}

/** Whether markup is to be parsed as XML or as HTML. */
export function sourceFormatOf(text: string, contentType: string): 'xml' | 'html' {
  const body = { bytes: new Uint8Array(), mediaType: mediaTypeOf(contentType), isText: true, text };
  return startsWith(FEED_START)(body) || (!isHtml(body) && isXml(body)) ? 'xml' : 'html';
}

export function decodeIfText({ bytes, contentType }: Snapshot): string | undefined {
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
  if (XML_DECLARATION.test(text)) return /<html[\s>]/.test(text.slice(0, 2048));
  return mediaType === '' && MARKUP.test(text);
}

function isXml({ mediaType, isText, text }: ReplyBody): boolean {
  return isText && (mediaType.endsWith('xml') || XML_DECLARATION.test(text));
}
