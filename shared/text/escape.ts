/** Safe in HTML and XML text, and in quoted attributes. */
export { escapeUTF8 as escapeHtml } from 'entities/escape';

const TERMINAL_CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Keeps a page's text from moving the cursor, recolouring or reordering a terminal. Tabs and line feeds stay. */
export function terminalSafe(text: string): string {
  return text.replace(TERMINAL_CONTROLS, '\ufffd');
}

/** Indented JSON with a final newline. What would act on a terminal is escaped, and so parses to the same value. */
export function printableJson(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2).replace(TERMINAL_CONTROLS, unicodeEscape)}\n`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** One UTF-16 code unit as JSON and JavaScript escape it, such as `\u003c`. */
export function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
