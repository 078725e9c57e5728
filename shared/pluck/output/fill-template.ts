import { HOUR } from '../../text/duration.ts';
import { terminalSafe } from '../../text/escape.ts';
import { localTime } from '../../text/local-time.ts';
import type { Landing } from '../landing.ts';
import { type PluckItem, type PluckResult, shownItems } from '../result.ts';
import { isAddressField, tracksWholePage } from '../target.ts';
import { fieldsOf, type PluckElement, type PluckTemplate } from './parse-template.ts';

interface FillContext {
  readonly results: ReadonlyMap<string, PluckResult | undefined>;
  readonly now: number;
  /** Asked only for `raw` fields that hold tags. */
  sanitize(markup: string, base: string): Promise<string>;
}

interface Placeholder {
  readonly word: string;
  readonly start: number;
  readonly end: number;
  readonly landing: Landing;
}

/** The manual's own example leaves out the last underscore. */
const TIME = /^_(checked|retrieved|updated)_?$/;
const WORD = /[\p{L}\p{N}_]+/gu;

export async function renderTemplate(template: PluckTemplate, context: FillContext): Promise<string> {
  let output = '';
  let done = 0;
  for (const block of template.blocks) {
    output += template.text.slice(done, block.start) + (await renderBlock(template, block, context));
    done = block.end;
  }
  return output + template.text.slice(done);
}

function placeholdersOf(
  { text, landings }: PluckTemplate,
  block: PluckElement,
  fields: readonly string[],
): Placeholder[] {
  const placeholders: Placeholder[] = [];
  for (const landing of landings) {
    if (landing.end <= block.start || landing.start >= block.end) continue;
    const from = Math.max(landing.start, block.start);
    for (const { 0: word, index } of text.slice(from, Math.min(landing.end, block.end)).matchAll(WORD)) {
      const [start, end] = [from + index, from + index + word.length];
      const isSyntax = landing.syntax?.test(`${text.charAt(start - 1)}\0${text.charAt(end)}`);
      if ((fields.includes(word) || TIME.test(word)) && !isSyntax) placeholders.push({ word, start, end, landing });
    }
  }
  return placeholders;
}

async function renderBlock(
  template: PluckTemplate,
  block: PluckElement,
  { results, now, sanitize }: FillContext,
): Promise<string> {
  const { target, item: only, limit, ifChanged } = block;
  const result = results.get(target.name) ?? { checked: 0, fields: [], items: [] };
  if (ifChanged !== undefined && !(result.updated && now - result.updated <= ifChanged * HOUR)) return '';
  const placeholders = placeholdersOf(template, block, fieldsOf(target) ?? target.fields ?? result.fields);

  async function fill({ word, start, end, landing }: Placeholder, item?: PluckItem): Promise<string> {
    const index = result.fields.indexOf(word);
    const time = TIME.exec(word)?.[1] as 'checked' | 'retrieved' | 'updated' | undefined;
    if (time) return landing.escape(formatTime(result[time]), start, end);
    const whole = item?.values[index] ?? '';
    const text = cut(whole, block.sizes.get(word) ?? (isAddressField(word) ? undefined : block.sizes.get('')));
    const markup = block.raw.has(word) && landing.takesMarkup && text === whole && item?.markup?.[index];
    if (!markup || isAddressField(word)) return landing.escape(text, start, end);
    return terminalSafe(await sanitize(markup.replaceAll('\r', ''), result.base ?? target.url));
  }

  let items: readonly (PluckItem | undefined)[] = shownItems(target, result);
  // A target without items still shows its times, since they tell that it is failing.
  const timesAlone = placeholders.length > 0 && placeholders.every(({ word }) => TIME.test(word));
  if (items.length === 0 && (timesAlone || (tracksWholePage(target) && !result.retrieved))) items = [undefined];
  let output = '';
  for (const item of (only ? items.slice(only - 1, only) : items).slice(0, limit)) {
    let done = block.start;
    for (const placeholder of placeholders) {
      output += template.text.slice(done, placeholder.start) + (await fill(placeholder, item));
      done = placeholder.end;
    }
    output += template.text.slice(done, block.end);
  }
  return output;
}

let segmenter: Intl.Segmenter | undefined;

/** The first `size` characters as a reader counts them, so that no accent or emoji is split. */
function cut(text: string, size = Infinity): string {
  if (text.length <= size) return text;
  if (/^[ -~]*$/.test(text.slice(0, size + 1))) return text.slice(0, size);
  segmenter ??= new Intl.Segmenter();
  let end = 0;
  // In short windows, because segmenting a long text is quadratic.
  for (let taken = 0; taken < size && end < text.length; taken++) {
    end += segmenter.segment(text.slice(end, end + 64)).containing(0)?.segment.length ?? 1;
  }
  return text.slice(0, end);
}

/** To the minute. */
export function formatTime(time?: number): string {
  return time ? localTime(time).slice(0, -3) : 'never';
}
