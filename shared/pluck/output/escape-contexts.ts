import { QuoteType } from 'htmlparser2';
import { scanTokens } from '../../html/scan.ts';
import { csvCell, defuseFormula } from '../../text/csv.ts';
import { escapeHtml, unicodeEscape } from '../../text/escape.ts';

/** A range of a template in which field names are replaced, such as an attribute value, with its escaping. */
export interface EscapeContext {
  readonly start: number;
  readonly end: number;
  /** Whether a `raw` field may keep its tags here. */
  readonly takesMarkup?: boolean;
  /** Matches a word that is the template's own syntax, such as `title` in `document.title`. */
  readonly syntax?: RegExp;
  /** Escapes `value`, which replaces the text from `start` to `end`. */
  escape(value: string, start: number, end: number): string;
}

/** Not just any word in angle brackets, since plain text has `<url>`. */
const HTML_TAG =
  /<\/[a-z][\w:-]*>|<[a-z][\w-]*\s+[\w-]+=|<(?:!doctype|!--|\?xml|html|head|body|[bh]r|[biup]|em|strong|tt|h[1-6]|li|[dou]l|d[dt]|t[dhr]|table|div|span|pre|center|blockquote)[\s/>]/i;
const MARKUP_FILE = /\.(?:[sx]?html?|xml|rss|atom|svg)$/i;
const ADDRESS_ATTRIBUTE = /^(?:(?:xlink:)?href|src|(?:form)?action|data|poster|background)$/;

const codeUnitOf = (character: string): number => character.charCodeAt(0);
const asIs = (value: string): string => value;
const inScript = (value: string): string => value.replace(/[^\w .,-]/g, unicodeEscape);
const inStyle = (value: string): string =>
  value.replace(/[^\w.#%\P{ASCII}-]/gu, (character) => `\\${codeUnitOf(character).toString(16).padStart(6, '0')} `);
const inRtf = (value: string): string =>
  value.replace(/[\\{}]/g, '\\$&').replace(/[^ -~]/g, (character) => `\\u${(codeUnitOf(character) << 16) >> 16}?`);

// Each is tried on a word's neighbours, with a `\0` in the place of the word.
const ENTITY = /&\0;/;
const PROPERTY = /\.\0/;
const CSS_NAME = /\0[(:]|[.#-]\0/;

export function isMarkup(text: string, file: string): boolean {
  return MARKUP_FILE.test(file) || HTML_TAG.test(text);
}

export function hasKnownSuffix(file: string): boolean {
  return MARKUP_FILE.test(file) || /\.(?:json|[ct]sv)$/i.test(file);
}

/** `text` has no pluck tags. Its format is told by the suffix of `file`, or else by its content. */
export function escapeContextsOf(text: string, file: string): EscapeContext[] {
  const whole = { start: 0, end: text.length };
  if (/^\ufeff?\{\\rtf/.test(text)) return [{ ...whole, syntax: /\\\0/, escape: inRtf }];
  if (/\.json$/i.test(file)) return [{ ...whole, escape: (value) => JSON.stringify(value).slice(1, -1) }];
  if (/\.[ct]sv$/i.test(file)) {
    const inCell: EscapeContext['escape'] = (value, start) =>
      text.slice(text.lastIndexOf('\n', start) + 1, start).split('"').length % 2 === 0
        ? defuseFormula(value).replaceAll('"', '""')
        : csvCell(value);
    return [{ ...whole, escape: inCell }];
  }
  return isMarkup(text, file) ? markupContexts(text) : [{ ...whole, takesMarkup: true, escape: asIs }];
}

function markupContexts(text: string): EscapeContext[] {
  const contexts: EscapeContext[] = [];
  scanTokens(text, {
    onStartTag({ attributes }): void {
      for (const { name, raw, rawAt, quote } of attributes) {
        if (raw) contexts.push(attributeContext(text, name, rawAt, rawAt + raw.length, quote !== QuoteType.Unquoted));
      }
    },
    onText(start, end, tag): void {
      const takesMarkup = tag !== 'title' && tag !== 'textarea';
      if (tag === 'script') contexts.push({ start, end, syntax: PROPERTY, escape: inScript });
      else if (tag === 'style') contexts.push({ start, end, syntax: CSS_NAME, escape: inStyle });
      else contexts.push({ start, end, syntax: ENTITY, takesMarkup, escape: escapeHtml });
    },
    onComment: (start, end) => contexts.push({ start, end, escape: escapeHtml }),
  });
  return contexts;
}

function attributeContext(text: string, name: string, start: number, end: number, quoted: boolean): EscapeContext {
  const isScript = name.startsWith('on') || /^\s*javascript:/i.test(text.slice(start, end));

  function escapeForAttribute(value: string, before: string): string {
    if (isScript) return inScript(value);
    if (name === 'style') return inStyle(value);
    if (name === 'srcdoc') return escapeHtml(value);
    if (!ADDRESS_ATTRIBUTE.test(name)) return value;
    if (before.includes('?')) return encodeURIComponent(value.replace(/\p{Cs}/gu, ''));
    // A field at the start of an address could otherwise make it a `javascript:` one.
    return /[:/]/.test(before) || !/^(?!(?:https?|ftps?|mailto):)[a-z][a-z\d+.-]*:/i.test(before.trim() + value)
      ? value
      : '';
  }

  return {
    start,
    end,
    syntax: isScript ? PROPERTY : name === 'style' ? CSS_NAME : ENTITY,
    escape(value, from, to): string {
      const escaped = escapeHtml(escapeForAttribute(value, text.slice(start, from)));
      if (quoted) return escaped;
      return from === start && to === end
        ? `"${escaped}"`
        : escaped.replace(/[\s=`]/g, (each) => `&#${codeUnitOf(each)};`);
    },
  };
}
