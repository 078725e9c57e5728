import { decodeHTML } from 'entities/decode';

const SCRIPT = /<script\b[^<>]{0,500}?\btype\s*=\s*["']?application\/ld(?:\+|&#x2B;|&#43;)json[^<>]*>/gi;
const STRING_OR_SLIP = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|\/\*[^*]*\*\/|\/\/.*|,(?=\s*[}\]])/g;

/** The parsed JSON-LD scripts of a page. They are found in the source, which spares most checks the page's tree. */
export function jsonLdIn(html: string): unknown[] {
  const found: unknown[] = [];
  const endTag = /<\/script|$/gi;
  for (const { index, 0: tag } of html.matchAll(SCRIPT)) {
    if (index < endTag.lastIndex) continue;
    const gap = html.slice(endTag.lastIndex, index);
    endTag.lastIndex = index + tag.length;
    const text = html.slice(endTag.lastIndex, endTag.exec(html)?.index);
    const isCommentedOut = gap.lastIndexOf('<!--') > Math.max(gap.lastIndexOf('-->'), gap.lastIndexOf('</script'));
    if (!isCommentedOut) found.push(parse(text) ?? parse(repaired(text)));
  }
  return found;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Shops write JSON with text templates, which leave comments, last commas, entities and line breaks in strings. */
function repaired(text: string): string {
  const json = (text.includes('"') ? text : decodeHTML(text)).replace(/<!\[CDATA\[|\]\]>|<!--|-->|;\s*$/g, '');
  const inString = (token: string): string =>
    token.replace(/\p{Cc}/gu, ' ').replace(/\\(["\\/bfnrtu])|\\/g, (whole, known) => (known ? whole : ''));
  return `[${json.replace(STRING_OR_SLIP, (token) => (token.startsWith('"') ? inString(token) : ''))}]`;
}
