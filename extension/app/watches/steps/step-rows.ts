import { type RecordedStep, withOptionalSignIn } from '../../../../shared/render/steps/recording.ts';
import { maybeSecret, type Step, splitSecrets, withSecrets } from '../../../../shared/render/steps/step.ts';
import { formatStep, SECRET_LEFT_OUT } from '../../../../shared/render/steps/syntax.ts';
import { badValue } from '../../../../shared/text/values.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { parseCheckedStep } from '../../../../shared/watch/selector.ts';
import type { WatchWithSecrets } from '../../../../shared/watch/watch.ts';

/** A step as the form holds it. */
export interface StepRow {
  readonly line: string;
  /** What a line that ends in "(secret)" types. */
  readonly secret?: string;
  /** The selector of a field that is known to be no password field. */
  readonly plainField?: string;
}

export const hasSecret = ({ line }: StepRow): boolean => line.trimEnd().endsWith(SECRET_LEFT_OUT);

function rowOf(step: Step, url: string): StepRow {
  const line = formatStep(step, url);
  return step.secret ? { line, secret: step.text } : { line, plainField: step.selector };
}

export function storedRows({ watch, secrets }: WatchWithSecrets): StepRow[] {
  return withSecrets(watch.steps, secrets.stepSecrets).map((step) => rowOf(step, watch.url));
}

export function recordedRows(recorded: readonly RecordedStep[], url: string): StepRow[] {
  return withOptionalSignIn(recorded).map(({ step, isPassword }) =>
    rowOf(isPassword ? { ...step, secret: step.selector } : step, url),
  );
}

/** Throws for the first row that is no step. */
export function stepsOfRows(rows: readonly StepRow[], url: string): ReturnType<typeof splitSecrets> {
  const secret = new Set<Step>();
  const steps = rows.flatMap((row, index) => {
    if (!row.line.trim()) return [];
    try {
      const step = { ...parseCheckedStep(row.line), ...(hasSecret(row) && { text: row.secret }) };
      if (hasSecret(row) && !row.secret) throw badValue('enter its secret.');
      if (hasSecret(row) || (step.selector !== row.plainField && maybeSecret(step))) secret.add(step);
      return step;
    } catch (error) {
      throw badValue(`Step ${index + 1}: ${messageOf(error)}`);
    }
  });
  return splitSecrets(steps, url, (step) => secret.has(step));
}
