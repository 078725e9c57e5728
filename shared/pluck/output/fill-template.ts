import { HOUR, localTime } from '../../text/duration.ts';
import { terminalSafe } from '../../text/escape.ts';
import { distinctItems } from '../identity.ts';
import { type PluckItem, type PluckResult, shownItems } from '../result.ts';
import { isAddressField, tracksWholePage } from '../target.ts';
import type { EscapeContext } from './escape-contexts.ts';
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
  readonly context: EscapeContext;
}

/** The manual's own example leaves out the last underscore. */
const TIME = /^_(checked|retrieved|updated)_?$/;
const WORD = /[\p{L}\p{N}_]+/gu;

export async function renderTemplate(template: PluckTemplate, context: FillContext): Promise<string> {
  let output = '';
  let done = 0;
  for (const element of template.elements) {
    output += template.text.slice(done, element.start) + (await fillElement(template, element, context));
    done = element.end;
  }
  return output + template.text.slice(done);
}

function placeholdersOf(
  { text, contexts }: PluckTemplate,
  element: PluckElement,
  fields: readonly string[],
): Placeholder[] {
  const placeholders: Placeholder[] = [];
  for (const context of contexts) {
    if (context.end <= element.start || context.start >= element.end) continue;
    const from = Math.max(context.start, element.start);
    for (const { 0: word, index } of text.slice(from, Math.min(context.end, element.end)).matchAll(WORD)) {
      const [start, end] = [from + index, from + index + word.length];
      const isSyntax = context.syntax?.test(`${text.charAt(start - 1)}\0${text.charAt(end)}`);
      if ((fields.includes(word) || TIME.test(word)) && !isSyntax) placeholders.push({ word, start, end, context });
    }
  }
  return placeholders;
}

async function fillElement(
  template: PluckTemplate,
  element: PluckElement,
  { results, now, sanitize }: FillContext,
): Promise<string> {
  const { target, item: only, limit, ifChanged } = element;
  const result = results.get(target.name) ?? { checked: 0, fields: [], items: [] };
  if (ifChanged !== undefined && !(result.updated && now - result.updated <= ifChanged * HOUR)) return '';
  const placeholders = placeholdersOf(template, element, fieldsOf(target) ?? target.fields ?? result.fields);

  async function fill({ word, start, end, context }: Placeholder, item?: PluckItem): Promise<string> {
    const index = result.fields.indexOf(word);
    const time = TIME.exec(word)?.[1] as 'checked' | 'retrieved' | 'updated' | undefined;
    if (time) return context.escape(formatTime(result[time]), start, end);
    const whole = item?.values[index] ?? '';
    const text = cut(whole, element.sizes.get(word) ?? (isAddressField(word) ? undefined : element.sizes.get('')));
    const markup = element.raw.has(word) && context.takesMarkup && text === whole && item?.markup?.[index];
    if (!markup || isAddressField(word)) return context.escape(text, start, end);
    return terminalSafe(await sanitize(markup.replaceAll('\r', ''), result.base ?? target.url));
  }

  // As in webpluck, `item=3` is the third match, even after a blank or a repeat.
  let items: readonly (PluckItem | undefined)[] = only ? shownItems(target, result) : distinctItems({ target, result });
  // A target without items still shows its times, since they tell that it is failing.
  const timesAlone = placeholders.length > 0 && placeholders.every(({ word }) => TIME.test(word));
  if (items.length === 0 && (timesAlone || (tracksWholePage(target) && !result.retrieved))) items = [undefined];
  let output = '';
  for (const item of (only ? items.slice(only - 1, only) : items).slice(0, limit)) {
    let done = element.start;
    for (const placeholder of placeholders) {
      output += template.text.slice(done, placeholder.start) + (await fill(placeholder, item));
      done = placeholder.end;
    }
    output += template.text.slice(done, element.end);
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
