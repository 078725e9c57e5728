import { declaredEncoding } from '../../html/decode.ts';
import { legacyEncoder } from '../../text/legacy-encoder.ts';
import { tryOrUndefined } from '../../try-or-undefined.ts';

/** Matches a whole page, and not a fragment that another page includes. */
const WHOLE_PAGE = /<(?:!doctype html|html|head|body)[\s>]/i;

interface TemplateCharset {
  /** The WHATWG name. */
  readonly encoding: string;
  readonly isMarkup: boolean;
  readonly hasBom?: boolean;
}

/** A filled template in the template's own charset. A string is to be written as UTF-8. */
export async function encodeOutput(
  text: string,
  { encoding, isMarkup, hasBom }: TemplateCharset,
): Promise<string | Uint8Array> {
  if (encoding.startsWith('UTF')) {
    // Browsers read a page that names no charset as Latin-1, unless it starts with a byte order mark.
    const isUnlabelled =
      WHOLE_PAGE.test(text) &&
      /\P{ASCII}/u.test(text) &&
      !declaredEncoding(new TextEncoder().encode(text), 'text/html');
    return isUnlabelled || hasBom ? `\ufeff${text}` : text;
  }
  const encode = await legacyEncoder(encoding.toLowerCase());
  const writable = text.replace(/\P{ASCII}/gu, (character) => {
    if (tryOrUndefined(() => encode(character))) return character;
    return isMarkup ? `&#${character.codePointAt(0)};` : '?';
  });
  return encode(writable);
}
