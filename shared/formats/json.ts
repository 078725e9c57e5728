import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';

/** A number that JavaScript may write otherwise than the file does, or that JSON does not allow, such as `007`. */
const MAY_LOSE_DIGITS = /[:,[]\s*(?:-0|0\d|-?(?=\d)(?:[\d.]{16}|\d+(?:[eE]|\.(?:\d*(?:0(?!\d)|[eE])|0{6}))))/;

/** Keys become list items, whose order does not count, and arrays numbered lists, whose order does. */
export function convert({ text }: ReplyBody): Conversion | undefined {
  // Numbers are parsed as strings, because long ids would be rounded and their changes lost.
  const quoted = MAY_LOSE_DIGITS.test(text)
    ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
        number ? `"\\u0000${token}"` : token,
      )
    : text;
  function render(value: unknown, path: string): string {
    const isArray = Array.isArray(value);
    const keys = typeof value === 'object' && value && !isArray ? Object.keys(value) : [];
    if ((isArray ? value : keys).length === 0) {
      const shown = typeof value === 'string' && value.startsWith('\0') ? value.slice(1) : JSON.stringify(value);
      return escapeHtml(path ? `${path}: ${shown}` : shown);
    }
    if (isArray) return `<ol><li>${value.map((item) => render(item, path)).join('</li><li>')}</li></ol>`;
    const items = keys.map((key) => render((value as Record<string, unknown>)[key], path ? `${path}.${key}` : key));
    return ['<ul><li>', items.join('</li><li>'), '</li></ul>'].join('');
  }
  try {
    return generatedPage(`<div class="data">${render(JSON.parse(quoted), '')}</div>`);
  } catch {
    return undefined;
  }
}
