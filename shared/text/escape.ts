/** Safe in HTML and XML text, and in quoted attributes. */
export { escapeUTF8 as escapeHtml } from 'entities/escape';

const TERMINAL_CONTROLS = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Keeps a page's text from moving the cursor, recolouring or reordering a terminal. Tabs and line feeds stay. */
export function terminalSafe(text: string): string {
  return text.replace(TERMINAL_CONTROLS, '\ufffd');
}

/** Indented JSON with a final newline. What would act on a terminal is escaped, and so parses to the same value. */
export function printableJson(value: unknown): string {
  const escaped = (control: string): string => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, undefined, 2).replace(TERMINAL_CONTROLS, escaped)}\n`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
