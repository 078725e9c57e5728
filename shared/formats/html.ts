import type { Conversion, ReplyBody } from './format.ts';

export function convert({ mediaType, text }: ReplyBody): Conversion {
  const isXhtml = mediaType !== 'text/html' && (mediaType !== '' || text.startsWith('<?xml'));
  if (!isXhtml) return { html: text };
  // Parsed as HTML, XHTML's `<script/>` would take in the rest of the page.
  return { html: text.replace(/<(script|title|style|textarea|iframe|a|s|del)\b([^<>]*)\/>/g, '<$1$2></$1>') };
}
