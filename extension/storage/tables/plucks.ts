import * as v from 'valibot';
import { resultSchema } from '../../../shared/pluck/result.ts';
import { targetSchema } from '../../../shared/pluck/target.ts';
import { stepSchema, stepSecretsSchema } from '../../../shared/render/steps/step.ts';
import type { TableDefinition } from '../schema.ts';

const id = v.string();
const pluckRow = v.object({
  id,
  /** Its place on the Daily page. */
  order: v.number(),
  target: targetSchema,
  /** The page is drawn by JavaScript, so it is read in a tab. Otherwise that happens only where it must. */
  rendered: v.optional(v.boolean()),
  steps: v.optional(v.array(stepSchema)),
  /** 0 for only when asked. */
  intervalMs: v.pipe(v.number(), v.minValue(0)),
  dueAt: v.optional(v.number()),
});
const resultRow = v.object({ id, result: resultSchema });
const loginRow = v.object({ id, login: v.object({ user: v.string(), password: v.string() }) });
const stepSecretsRow = v.object({ id, stepSecrets: stepSecretsSchema });

export type PluckRow = v.InferOutput<typeof pluckRow>;

declare module '../schema.ts' {
  interface Schema {
    plucks: { key: string; value: PluckRow };
    pluckResults: { key: string; value: v.InferOutput<typeof resultRow> };
    pluckLogins: { key: string; value: v.InferOutput<typeof loginRow> };
    pluckStepSecrets: { key: string; value: v.InferOutput<typeof stepSecretsRow> };
  }
}

export const tables: readonly TableDefinition[] = [
  { name: 'plucks', keyPath: 'id', holds: 'lists', row: pluckRow },
  { name: 'pluckResults', keyPath: 'id', holds: 'pages', row: resultRow },
  { name: 'pluckLogins', keyPath: 'id', holds: 'secrets', row: loginRow },
  { name: 'pluckStepSecrets', keyPath: 'id', holds: 'secrets', row: stepSecretsRow },
];
