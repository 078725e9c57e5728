import { kindOf } from '../html/selector-kind.ts';
import type { Conversion, ReplyBody, Selection } from './format.ts';

export function convert({ mediaType, text }: ReplyBody, { selectors, inTree }: Selection): Conversion {
  const select = selectors.every((selector) => kindOf(selector) === 'CSS') ? undefined : inTree;
  const isXhtml = mediaType !== 'text/html' && (mediaType !== '' || text.startsWith('<?xml'));
  if (!isXhtml) return { html: text, select };
  // Parsed as HTML, XHTML's `<script/>` would take in the rest of the page.
  return { html: text.replace(/<(script|title|style|textarea|iframe|a|s|del)\b([^<>]*)\/>/g, '<$1$2></$1>'), select };
}
