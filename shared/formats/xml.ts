import type { Conversion, ReplyBody } from './format.ts';
import { convert as convertText } from './text.ts';

/** As text, with each element on a line of its own. */
export function convert(body: ReplyBody): Conversion {
  return convertText({ ...body, text: body.text.replace(/>\s*<(?!\/)/g, '>\n<') });
}
