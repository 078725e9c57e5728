/** Safe in HTML and XML text, and in quoted attributes. */
export { escapeUTF8 as escapeHtml } from 'entities/escape';

/** Keeps a page's text from moving the cursor, recolouring or reordering a terminal. Tabs and line feeds stay. */
export function terminalSafe(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}
