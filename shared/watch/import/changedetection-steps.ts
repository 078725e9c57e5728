import * as v from 'valibot';
import type { Step } from '../../render/steps/step.ts';
import { tryOrUndefined } from '../../try-or-undefined.ts';
import { parseCheckedStep } from '../selector.ts';
import { quoted } from './dropped-settings.ts';

const text = v.pipe(v.nullish(v.union([v.string(), v.number()]), ''), v.transform(String));
export const browserStepsSchema = v.nullish(
  v.array(v.object({ operation: text, selector: text, optional_value: text })),
  [],
);

/** The rows of the form that are not filled in, and the first step, which opens the page. */
const NO_STEP = ['', 'Choose one', 'Goto site'];

const isCss = (selector: string): boolean => !/^(?:[/(]|xpath|text=)/.test(selector);
const checkbox = (selector: string, state: string): string =>
  isCss(selector) ? `optional click :is(${selector})${state}` : '';

/** Each operation as the line of a step. An empty line is one that cannot be carried over. */
const LINES: Readonly<Record<string, (selector: string, value: string) => string>> = {
  'Click element': (selector) => `click ${selector}`,
  'Click element if exists': (selector) => `optional click ${selector}`,
  'Click element containing text': (_, value) => `click text=${value}`,
  'Click element containing text if exists': (_, value) => `optional click text=${value}`,
  'Enter text in field': (selector, value) => (/\{[{%].*[%}]\}/s.test(value) ? '' : `fill ${selector} = "${value}"`),
  'Select by label': (selector, value) => `select ${selector} = "${value}"`,
  '<select> by option text': (selector, value) => `select ${selector} = "${value}"`,
  'Check checkbox': (selector) => checkbox(selector, ':not(:checked)'),
  'Uncheck checkbox': (selector) => checkbox(selector, ':checked'),
  'Press Enter': () => 'press Enter',
  'Press Page Down': () => 'scroll',
  'Scroll down': () => 'scroll',
  'Wait for seconds': (_, value) => `wait ${value || 1}s`,
  'Wait for text': (_, value) => `wait text=${value}`,
  'Wait for text in element': (_, value) => `wait text=${value}`,
};

/** A step that is lost is named without its value, which may be a password or a script. */
export function stepsOf(given: v.InferOutput<typeof browserStepsSchema>): { steps: Step[]; losses: string[] } {
  const steps: Step[] = [];
  const losses: string[] = [];
  for (const { operation, selector, optional_value } of given) {
    if (NO_STEP.includes(operation)) continue;
    const write = Object.hasOwn(LINES, operation) ? LINES[operation] : undefined;
    const line = write?.(selector.trim().replace(/^xpath=/, 'xpath:'), optional_value);
    const step = line && tryOrUndefined(() => parseCheckedStep(line));
    if (step) steps.push(step);
    else losses.push(`Its browser step ${quoted([operation, selector].filter(Boolean).join(': '))}.`);
  }
  return { steps, losses };
}
