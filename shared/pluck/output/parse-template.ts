import { closest } from 'fastest-levenshtein';
import { knownKey, troubleAt } from '../../text/user-file.ts';
import { compileRegex } from '../check/captures.ts';
import { DEFAULT_PARTS, type PluckTarget } from '../target.ts';
import { type EscapeContext, escapeContextsOf, hasKnownSuffix, isMarkup } from './escape-contexts.ts';

const OPTIONS = ['name', 'limit', 'item', 'size', 'if_changed', 'raw'] as const;
const TAG = /<(\/?)pluck(?![\w-])([^<>]*)(>?)/gi;
const OPTION = /([^\s=]+)(?:\s*=\s*(?:["“]([^"”]*)["”]|'([^']*)'|(\S*)))?/g;

/** One `<pluck>` element. Its offsets are those of its body in the template's `text`. */
export interface PluckElement {
  readonly target: PluckTarget;
  readonly start: number;
  readonly end: number;
  limit?: number;
  item?: number;
  /** In hours. */
  ifChanged?: number;
  /** By field. The size for all of them is under the empty name. */
  readonly sizes: Map<string, number>;
  readonly raw: Set<string>;
}

export interface PluckTemplate {
  /** Without the pluck tags. */
  readonly text: string;
  readonly elements: readonly PluckElement[];
  readonly contexts: readonly EscapeContext[];
  readonly isMarkup: boolean;
}

/** The fields that a template may use. Undefined when the regex is faulty, which its check will report. */
export function fieldsOf(target: PluckTarget): string[] | undefined {
  if (target.selector) return (target.parts?.length ? target.parts : DEFAULT_PARTS).map(({ name }) => name);
  try {
    return target.regex ? [...compileRegex(target).groupsOf.keys()] : [];
  } catch {
    return undefined;
  }
}

export function findTarget(targets: readonly PluckTarget[], name: string): PluckTarget | undefined {
  return (
    targets.find((target) => target.name === name) ??
    targets.find((target) => target.name.toLowerCase() === name.toLowerCase())
  );
}

/**
 * `file` names the template in messages. Its suffix, or that of the `output`, helps to tell how values are escaped.
 * With `onFault`, a faulty element is reported there and left out, so that the rest of the page still shows.
 */
export function parseTemplate(
  source: string,
  file: string,
  targets: readonly PluckTarget[],
  output = '',
  onFault?: (fault: unknown) => void,
): PluckTemplate {
  const elements: PluckElement[] = [];
  let text = '';
  let done = 0;
  let line = 1;
  let openedOn = 0;
  let open: PluckElement | undefined;
  const linesIn = (part: string): number => part.split(/\r\n?|\n/).length - 1;
  for (const { 0: tag, 1: closes, 2: options = '', 3: ends, index } of source.matchAll(TAG)) {
    const between = source.slice(done, index);
    if (!openedOn || open) text += between;
    line += linesIn(between);
    if (!ends) throw troubleAt(file, line, 'this pluck tag does not end. Add its >.');
    if (closes && !openedOn) throw troubleAt(file, line, 'this </pluck> closes nothing.');
    if (!closes && openedOn) break;
    if (open) elements.push({ ...open, end: text.length });
    open = undefined;
    try {
      if (!closes) open = readElement(options, text.length, targets, file, line);
    } catch (fault) {
      if (!onFault) throw fault;
      onFault(fault);
    }
    openedOn = closes ? 0 : line;
    line += linesIn(tag);
    done = index + tag.length;
  }
  if (openedOn) throw troubleAt(file, openedOn, 'this <pluck> is not closed. Add </pluck>.');
  text += source.slice(done);
  const named = hasKnownSuffix(output) ? output : file;
  return { text, elements, contexts: escapeContextsOf(text, named), isMarkup: isMarkup(text, named) };
}

function readElement(
  written: string,
  start: number,
  targets: readonly PluckTarget[],
  file: string,
  line: number,
): PluckElement {
  function fail(problem: string): never {
    throw troubleAt(file, line, problem);
  }
  const options = Array.from(written.matchAll(OPTION), ([, key = '', ...value]) => ({
    key: knownKey(key, OPTIONS, file, line),
    value: value.join('').trim(),
  }));
  const name = options.find(({ key }) => key === 'name')?.value ?? fail('this <pluck> needs name=TARGET.');
  const target = findTarget(targets, name) ?? fail(unknownTarget(name, targets));
  const fields = fieldsOf(target);
  const field = (word: string): string =>
    !fields || fields.includes(word)
      ? word
      : fail(`"${name}" has no field "${word}". It has ${fields.join(', ') || 'none'}.`);

  const element: PluckElement = { target, start, end: start, sizes: new Map(), raw: new Set() };
  for (const { key, value } of options) {
    const number = (text: string, form: RegExp, what: string): number =>
      form.test(text) ? Number(text) : fail(`${key}=${value} should be ${what}.`);
    if (key === 'limit') element.limit = number(value, /^\d+$/, 'a whole number');
    if (key === 'item') element.item = number(value, /^0*[1-9]\d*$/, 'a whole number, counting from 1');
    if (key === 'if_changed') element.ifChanged = number(value, /^(?:\d+\.?\d*|\.\d+)$/, 'a number of hours');
    for (const part of value.split(',')) {
      if (key === 'raw') element.raw.add(field(part));
      if (key !== 'size') continue;
      const [size = '', only] = part.split(':').reverse();
      element.sizes.set(only ? field(only) : '', number(size, /^\d+$/, 'like size=40 or size=title:40'));
    }
  }
  return element;
}

export function unknownTarget(name: string, targets: readonly PluckTarget[]): string {
  const names = targets.map((target) => target.name);
  return `there is no target "${name}".${names.length > 0 ? ` Did you mean "${closest(name, names)}"?` : ''}`;
}

/** The template with a target's new name in its tags. */
export function withTargetRenamed(source: string, from: string, to: string): string {
  return source.replace(TAG, (tag, closes: string, options: string, ends: string) => {
    const renamed = options.replace(OPTION, (option, key: string, ...quoted: (string | undefined)[]) => {
      const isIt =
        key.toLowerCase() === 'name' && quoted.slice(0, 3).join('').trim().toLowerCase() === from.toLowerCase();
      return isIt ? `${key}=${to}` : option;
    });
    return renamed === options ? tag : `<${closes}pluck${renamed}${ends}`;
  });
}

/** The names of the targets that a template has a place for. */
export function shownTargets({ elements }: PluckTemplate): Set<string> {
  return new Set(elements.map(({ target }) => target.name));
}
