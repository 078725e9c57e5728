import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';

export function convert({ text }: ReplyBody): Conversion {
  return generatedPage(`<pre>\n${escapeHtml(text)}</pre>`);
}
