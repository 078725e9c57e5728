import type { Selected } from '../html/select.ts';
import type { PageDocument, PageNode } from '../html/tree.ts';
import { escapeHtml } from '../text/escape.ts';
import type { JsonLocation } from './json-value.ts';

/** What a format is recognised by and converted from. */
export interface ReplyBody {
  readonly bytes: Uint8Array;
  /** Such as `text/html`. Empty when the server names none. */
  readonly mediaType: string;
  readonly isText: boolean;
  /** Empty when the bytes are not text. */
  readonly text: string;
}

/** A reply as HTML, so that one comparison serves all formats. */
export interface Conversion {
  readonly html: string;
  /** Set when a checksum stands for what could not be read. `what` can begin a sentence, as "A damaged PDF" does. */
  readonly unreadable?: { readonly what: string; readonly hasSomeText: boolean };
  /** Finds the parts of the parsed `html` that a selector means. By default, selectors are CSS. */
  readonly select?: (document: PageDocument, selector: string) => Selected[];
  /**
   * Converts the older version that this one is compared with, where that depends on both: a feed leaves out the items
   * that have since dropped off its end. Undefined when the older version is of another format.
   */
  readonly convertOlder?: (older: ReplyBody) => Conversion | undefined | Promise<Conversion | undefined>;
}

/** The selectors that `select` will be given, and the means to evaluate them. One of another kind matches nothing. */
export interface Selection {
  readonly selectors: readonly string[];
  /** CSS and XPath. Several calls share one time limit by sharing `step`. */
  inTree(context: PageNode, selector: string, step?: () => void): Selected[];
  inJson(root: unknown, selector: string, step?: () => void): JsonLocation[];
}

/** The `convert` export of a format's file. Undefined passes the reply on to the next format, as for `[not JSON]`. */
export type Converter = (
  body: ReplyBody,
  selection: Selection,
) => Conversion | undefined | Promise<Conversion | undefined>;

export const MARKUP = /<[a-z!][^<>]*>/i;

const STYLE = `:root{color-scheme:light dark}body{max-width:60em;margin:2em auto;padding:0 1em;font:16px/1.5 system-ui}
pre,.data{font:14px/1.6 ui-monospace,monospace;white-space:pre-wrap;overflow-wrap:anywhere}img{max-width:100%}
.xml div div{margin-left:1.5em}.data ul{list-style:none}.data ol>li+li,article{border-top:1px solid #8884}article{padding-bottom:1em}article>li{list-style:none;font-size:14px}
.event p{margin:.2em 0}
.rows{border-collapse:collapse}.rows :is(th,td){padding:.3em .8em;border:1px solid #8884;text-align:start;white-space:pre-line}
.rows th{position:sticky;top:0;background:Canvas}
.document{max-width:46em;margin:auto;padding-left:5em;overflow-wrap:anywhere}.document .large{margin-top:1.6em;font-weight:600}
.document [hidden]{display:block}.document a[hidden]{float:left;margin-left:-6em;font:13px/24px system-ui}`;

/** A plain page around the markup that a format has generated. */
export function generatedPage(body: string, title = ''): Conversion {
  const head = `<title>${escapeHtml(title)}</title><style>${STYLE}</style>`;
  return { html: `<!doctype html><html><head>${head}</head><body>${body}</body></html>` };
}

/** A number that is shown as it is written, and compared as `canonical`. The sign stays a token of its own. */
export function numberHtml(written: string, canonical: string): string {
  if (written === canonical) return written;
  const sign = canonical.startsWith('-') ? '-' : '';
  return `${sign}<data data-sitewake-number="${canonical.slice(sign.length)}">${written.slice(sign.length)}</data>`;
}

/** A value as it is written, where `4.0` is compared as `4`. Other zeros count: `1.10` may be a version. */
export function valueHtml(value: string): string {
  return escapeHtml(value).replace(/^(-?\d+)\.00?$/, numberHtml);
}
