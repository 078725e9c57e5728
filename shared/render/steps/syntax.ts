import { kindOf } from '../../html/selector-kind.ts';
import { LIMITS } from '../../limits.ts';
import { formatDuration, SECOND } from '../../text/duration.ts';
import { badValue, unquoted } from '../../text/values.ts';
import { ACTIONS, type Step } from './step.ts';

/** What is written in place of a secret. */
export const SECRET_LEFT_OUT = '(secret)';

const KEYS = 'Enter Escape Tab Space Backspace Delete Home End PageUp PageDown ArrowUp ArrowDown ArrowLeft ArrowRight';
const KEY_ALIASES: Readonly<Record<string, string>> = { return: 'enter', esc: 'escape' };
const SECONDS = /^(\d+(?:\.\d+)?) ?(?:s|secs?|seconds?)?$/i;
/** Up to the first `=` that is outside brackets and quotes. */
const BEFORE_EQUALS = /^(?:\\.|"[^"]*"|'[^']*'|\[(?:"[^"]*"|'[^']*'|[^\]"'])*\]|[^=\\"'[])*(?==)/s;

function checked(selector: string, action: string): string {
  if (!selector) throw badValue(`${action} needs a selector, as in "${action} #name".`);
  if (/^text=./s.test(selector)) return selector;
  if (kindOf(selector) === 'JSONPath')
    throw badValue('a step takes a CSS selector, an XPath or text=, not a JSONPath.');
  return selector;
}

/** Reads a line such as `fill #postcode = AB1 2CD`. No message quotes what is typed, which may be a password. */
export function parseStep(line: string): Step {
  const [, optional, word = '', rest = ''] = /^(optional\s+)?([a-z]*)\s*(.*)$/is.exec(line.trim()) ?? [];
  const action = ACTIONS.find((each) => each === word.toLowerCase());
  if (!action) throw badValue(`a step starts with one of ${ACTIONS.join(', ')}.`);
  const step = { action, ...(optional && { optional: true }) };
  if (action === 'scroll') return rest ? { ...step, selector: checked(rest, action) } : step;
  if (action === 'press') {
    const wanted = KEY_ALIASES[rest.toLowerCase()] ?? rest.toLowerCase();
    const key = KEYS.split(' ').find((each) => each.toLowerCase() === wanted) ?? (rest.length === 1 && rest);
    if (!key) throw badValue(`press takes a letter, or one of ${KEYS.replaceAll(' ', ', ')}.`);
    return { ...step, text: key };
  }
  const [, seconds] = (action === 'wait' && SECONDS.exec(rest)) || [];
  if (Number(seconds) * SECOND > LIMITS.drawingMs)
    throw badValue(`a step waits for ${formatDuration(LIMITS.drawingMs)} at most.`);
  if (seconds) return { ...step, text: `${Number(seconds)}s` };
  if (action === 'click' || action === 'wait') return { ...step, selector: checked(rest, action) };

  const [target] = BEFORE_EQUALS.exec(rest) ?? [];
  if (target === undefined)
    throw badValue(`write it like "${action} SELECTOR = ${action === 'fill' ? 'TEXT' : 'LABEL'}".`);
  const [, selector = '', address] = /^(.*?)(?:\s+on\s+(https?:\/\/\S+))?$/is.exec(target.trim()) ?? [];
  const origin = address && URL.parse(address)?.origin;
  const written = rest.slice(target.length + 1).trim();
  const text = action === 'fill' && written === SECRET_LEFT_OUT ? undefined : unquoted(written);
  return {
    ...step,
    selector: checked(selector, action),
    ...(text !== undefined && { text }),
    ...(origin && { origin }),
  };
}

/** The line that `parseStep` reads, without a secret. The origin is left out where it is that of `pageUrl`. */
export function formatStep(step: Step, pageUrl?: string): string {
  const { action, text, secret, origin } = step;
  if (action !== 'fill' && action !== 'select') return nameOfStep(step, step.optional);
  const place = origin && origin !== URL.parse(pageUrl ?? '')?.origin ? ` on ${origin}` : '';
  const isSecret = secret !== undefined || text === undefined;
  const needsQuotes = !isSecret && (unquoted(text) !== text || text === '' || text === SECRET_LEFT_OUT);
  return `${nameOfStep(step, step.optional)}${place} = ${isSecret ? SECRET_LEFT_OUT : needsQuotes ? `"${text}"` : text}`;
}

/** Names a step in messages, without what it types. */
export function nameOfStep({ action, selector, text }: Step, isOptional = false): string {
  return [isOptional && 'optional', action, selector ?? text].filter(Boolean).join(' ');
}
