import { escapeHtml } from '../../../shared/text/escape.ts';

const STYLE =
  ':root{color-scheme:light dark;font:1rem/1.5 system-ui,sans-serif}body{max-width:44rem;margin:3rem auto;padding:0 1rem}' +
  'li{margin:.75rem 0;overflow-wrap:anywhere}small{display:block;opacity:.75}';

/** A page that Sitewake itself adds to a copy. `body` and `head` are HTML. */
export function ownPage(title: string, body: string, head = ''): string {
  return (
    `<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<meta name="viewport" content="width=device-width">\n${head}` +
    `<title>${escapeHtml(title)}</title>\n<style>${STYLE}</style>\n<h1>${escapeHtml(title)}</h1>\n${body}`
  );
}
