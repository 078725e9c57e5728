import { declaredEncoding, decodePage } from '../../shared/html/decode.ts';
import { renderTemplate } from '../../shared/pluck/output/fill-template.ts';
import { parseTemplate } from '../../shared/pluck/output/parse-template.ts';
import type { TargetWithResult } from '../../shared/pluck/result.ts';
import type { PluckTarget } from '../../shared/pluck/target.ts';
import { tryOrUndefined } from '../../shared/try-or-undefined.ts';
import { legacyEncoder } from '../files/legacy-encoder.ts';

export type Render = (all: readonly TargetWithResult[]) => Promise<string | Uint8Array>;

/** Matches a whole page, and not a fragment that another page includes. */
const WHOLE_PAGE = /<(?:!doctype html|html|head|body)[\s>]/i;

async function sanitize(markup: string, base: string): Promise<string> {
  const [{ sanitizeFragment }, { jsdomWindow }] = await Promise.all([
    import('../../shared/html/sanitize.ts'),
    import('../notify/jsdom-window.ts'),
  ]);
  return sanitizeFragment(await jsdomWindow(), markup, base);
}

/** Throws at once for a faulty template. The output keeps the template's charset, since the rest must stay as it is. */
export function openTemplate(
  bytes: Uint8Array,
  file: string,
  targets: readonly PluckTarget[],
  output?: string,
): Render {
  const { text, encoding } = decodePage(bytes);
  const template = parseTemplate(text, file, targets, output);
  return async (all) => {
    const results = new Map(all.map(({ target, result }) => [target.name, result]));
    const filled = await renderTemplate(template, { results, now: Date.now(), sanitize });
    if (!encoding.startsWith('UTF')) return inLegacyCharset(filled, encoding.toLowerCase(), template.isMarkup);
    // Browsers read a page that names no charset as Latin-1, unless it starts with a byte order mark.
    const isUnlabelled = WHOLE_PAGE.test(text) && !declaredEncoding(bytes, 'text/html') && /\P{ASCII}/u.test(filled);
    return isUnlabelled || bytes.subarray(0, 3).join() === '239,187,191' ? `\ufeff${filled}` : filled;
  };
}

async function inLegacyCharset(text: string, charset: string, isMarkup: boolean): Promise<Uint8Array> {
  const encode = await legacyEncoder(charset);
  const writable = text.replace(/\P{ASCII}/gu, (character) => {
    if (tryOrUndefined(() => encode(character))) return character;
    return isMarkup ? `&#${character.codePointAt(0)};` : '?';
  });
  return encode(writable);
}
