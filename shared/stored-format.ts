import * as v from 'valibot';
import { Trouble } from './trouble.ts';

/** A JSON document that Sitewake stores, marked with `format` and `version`. */
export interface StoredFormat<Content> {
  readonly name: string;
  readonly version: number;
  readonly schema: v.GenericSchema<unknown, Content>;
}

const headerSchema = v.pipe(v.string(), v.parseJson(), v.looseObject({ format: v.string(), version: v.number() }));

export function writeStored<Content extends object>(format: StoredFormat<Content>, content: Content): string {
  return `${JSON.stringify({ format: format.name, version: format.version, ...content })}\n`;
}

export function cutOffTrouble(source: string): Trouble {
  return new Trouble(
    'wrong-format',
    `${source} is cut off before its end, as when a download or a copy did not finish.`,
  );
}

/** Whether it begins as `writeStored` begins it, and ends inside a string or before its brackets have closed. */
function isCutOff({ name }: StoredFormat<unknown>, text: string): boolean {
  const opening = `{"format":"${name}"`;
  if (text === '' || !opening.startsWith(text.slice(0, opening.length))) return false;
  let [depth, inString] = [0, false];
  for (let at = 0; at < text.length; at++) {
    const letter = text[at];
    if (letter === '\\') at++;
    else if (letter === '"') inString = !inString;
    else if (!inString && (letter === '{' || letter === '}')) depth += letter === '{' ? 1 : -1;
  }
  return depth > 0 && !text.endsWith('}\n');
}

/** `source` names the file in messages. */
export function readStored<Content>(format: StoredFormat<Content>, text: string, source: string): Content {
  const header = v.safeParse(headerSchema, text);
  if (!header.success && isCutOff(format, text)) throw cutOffTrouble(source);
  if (!header.success || header.output.format !== format.name)
    throw new Trouble('wrong-format', `${source} is not a ${format.name} file, or it is damaged.`);
  const { format: _name, version, ...content } = header.output;
  if (version > format.version) {
    throw new Trouble('too-new', `${source} was written by a newer Sitewake. Update Sitewake to open it.`);
  }
  return validated(format.schema, content, `${source} is damaged`);
}

/** Checks data from outside. The message starts with `prefix` and names the first wrong field. */
export function validated<Value>(schema: v.GenericSchema<unknown, Value>, data: unknown, prefix: string): Value {
  const result = v.safeParse(schema, data, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const field = v.getDotPath(issue);
  throw new Trouble('invalid', `${prefix}: ${field ? `${field}: ` : ''}${issue.message}`);
}
