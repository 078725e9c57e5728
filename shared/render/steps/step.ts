import * as v from 'valibot';
import { hashOf } from '../../hash.ts';
import { LIMITS } from '../../limits.ts';
import { badValue } from '../../text/values.ts';

export const ACTIONS = ['click', 'fill', 'select', 'press', 'wait', 'scroll'] as const;

/** One thing to do on a drawn page before it is read. */
export const stepSchema = v.object({
  action: v.picklist(ACTIONS),
  /** CSS, XPath, or `text=` and the words on the element. */
  selector: v.optional(v.string()),
  /** What `fill` types, the label that `select` chooses, the key of `press`, or how long `wait` waits. */
  text: v.optional(v.string()),
  /** In place of `text`: its key among the secrets. */
  secret: v.optional(v.string()),
  /** The only origin on which a secret or a password is typed. By default, that of the page's address. */
  origin: v.optional(v.string()),
  /** The step is skipped where it finds nothing, as with a cookie banner that was answered before. */
  optional: v.optional(v.boolean()),
});

export const stepSecretsSchema = v.record(v.string(), v.string());

export type Step = v.InferOutput<typeof stepSchema>;
export type StepSecrets = v.InferOutput<typeof stepSecretsSchema>;

const SECRET_FIELD = /pass|pwd|\bpw\b|\bpin\b|secret|token|otp|cvv|cvc/i;
const PLAIN_FIELD = /post(?:al)?.?code|zip|plz|search|query|\bq\b|city|town|location|date|quantity|qty|user|e-?mail/i;

/** A file does not say which fields are password fields, so only a selector that names something else is trusted. */
export function maybeSecret({ selector = '' }: Step): boolean {
  const name = selector.replaceAll('_', '-');
  return SECRET_FIELD.test(name) || !PLAIN_FIELD.test(name);
}

/** Moves secret text out of the steps, and ties it to its origin, so that a new address does not inherit it. */
export function splitSecrets(
  written: readonly Step[] | undefined,
  pageUrl: string,
  isSecret: (step: Step) => boolean = maybeSecret,
): { steps?: Step[]; stepSecrets?: StepSecrets } {
  if (!written?.length) return {};
  if (written.length > LIMITS.steps) throw badValue(`A page can have ${LIMITS.steps} steps at most.`);
  const secrets: StepSecrets = {};
  const keys = new Set<string>();
  const steps = written.map((step): Step => {
    if (step.action !== 'fill' || (step.text !== undefined && (step.text === '' || !isSecret(step)))) return step;
    const { text, origin = new URL(pageUrl).origin, ...rest } = step;
    let secret = `${origin} ${step.selector}`;
    while (keys.has(secret)) secret += '+';
    keys.add(secret);
    if (text !== undefined) secrets[secret] = text;
    return { ...rest, origin, secret };
  });
  return { steps, ...(Object.keys(secrets).length > 0 && { stepSecrets: secrets }) };
}

export function withSecrets(steps: readonly Step[] = [], secrets: StepSecrets = {}): Step[] {
  return steps.map((step) => (step.secret ? { ...step, text: secrets[step.secret] } : step));
}

/** Changes when the steps do. It has too few bits to say anything about a password. */
export function stepsKey(steps: readonly Step[] = []): string | undefined {
  const parts = steps.map(({ action, selector, text, origin, optional }) => [
    action,
    selector,
    text,
    origin,
    !optional,
  ]);
  return steps.length > 0 ? (hashOf(JSON.stringify(parts)) >>> 16).toString(16) : undefined;
}

/** Whether steps that nobody has seen at work look as if they send a form. */
export function maySubmit(steps: readonly Step[]): boolean {
  return steps.some(({ action, selector = '', text }, index) => {
    const followsInput = steps.slice(0, index).some((step) => step.action === 'fill' || step.action === 'select');
    if (action === 'press') return text === 'Enter';
    return action === 'click' && (followsInput || /submit|\bform\b/i.test(selector));
  });
}
