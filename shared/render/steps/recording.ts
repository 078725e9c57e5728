import * as v from 'valibot';
import { LIMITS } from '../../limits.ts';
import { type Step, stepSchema } from './step.ts';

/** What the recorder in a page has seen the user do. */
export const userActionSchema = v.object({
  step: v.optional(v.pick(stepSchema, ['action', 'selector', 'text', 'optional'])),
  /** The step types into a password field. */
  isPassword: v.optional(v.boolean()),
  /** The step before has sent a form, by this method. */
  submitted: v.optional(v.picklist(['get', 'post'])),
});

export type UserAction = v.InferOutput<typeof userActionSchema>;

export interface RecordedStep extends Omit<UserAction, 'step'> {
  /** With its text, even where that is a password. */
  readonly step: Step;
}

/** Adds an action that was done on `origin`. Further typing in the same field replaces the step before. */
export function withAction(
  recorded: readonly RecordedStep[],
  { step, isPassword, submitted }: UserAction,
  origin: string,
): RecordedStep[] {
  const last = recorded.at(-1);
  if (!step) return last ? [...recorded.slice(0, -1), { ...last, submitted }] : [];
  const isCorrection =
    /fill|select/.test(step.action) && last?.step.action === step.action && last.step.selector === step.selector;
  const kept = isCorrection ? recorded.slice(0, -1) : recorded;
  if (kept.length >= LIMITS.steps) return [...kept];
  // "Show password" turns the field into a plain one.
  const isSecret = isPassword || recorded.some((each) => each.isPassword && each.step.selector === step.selector);
  return [...kept, isSecret && step.action === 'fill' ? { step: { ...step, origin }, isPassword: true } : { step }];
}

const sends = ({ step }: RecordedStep): boolean => step.action === 'click' || step.action === 'press';

/** The number of steps up to the one that sends the last password. */
function signInLength(recorded: readonly RecordedStep[]): number {
  const password = recorded.findLastIndex(({ isPassword }) => isPassword);
  if (password < 0) return 0;
  const after = recorded.slice(password);
  const submit = after.findIndex(({ submitted }) => submitted);
  return password + 1 + (submit < 0 ? Math.max(0, after.findIndex(sends)) : submit);
}

/** A check shares the browser's session, so it mostly finds no sign-in form. The steps of a sign-in are then skipped. */
export function withOptionalSignIn(recorded: readonly RecordedStep[]): RecordedStep[] {
  const length = signInLength(recorded);
  return recorded.map((each, index) => (index < length ? { ...each, step: { ...each.step, optional: true } } : each));
}

/** A form that is posted, and is no sign-in, may order or delete something. It is not sent again unasked. */
export function isSafeToTry(recorded: readonly RecordedStep[]): boolean {
  return !recorded.slice(signInLength(recorded)).some(({ submitted }) => submitted === 'post');
}
