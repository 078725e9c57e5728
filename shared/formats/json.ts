import { escapeHtml } from '../text/escape.ts';
import { type Conversion, generatedPage, type ReplyBody } from './format.ts';

/** Keys become list items, whose order does not count, and arrays numbered lists, whose order does. */
export function convert({ text }: ReplyBody): Conversion | undefined {
  // Numbers are parsed as strings, because long ids would be rounded and their changes lost.
  const quoted = text.replace(/"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g, (token, number) =>
    number ? `"\\u0000${token}"` : token,
  );
  function render(value: unknown, path: string): string {
    const entries = typeof value === 'object' && value ? Object.entries(value) : [];
    if (entries.length === 0) {
      const shown = typeof value === 'string' && value.startsWith('\0') ? value.slice(1) : JSON.stringify(value);
      return escapeHtml(path ? `${path}: ${shown}` : shown);
    }
    if (Array.isArray(value)) return `<ol>${value.map((item) => `<li>${render(item, path)}</li>`).join('')}</ol>`;
    return `<ul>${entries.map(([key, item]) => `<li>${render(item, path ? `${path}.${key}` : key)}</li>`).join('')}</ul>`;
  }
  try {
    return generatedPage(`<div class="data">${render(JSON.parse(quoted), '')}</div>`);
  } catch {
    return undefined;
  }
}
