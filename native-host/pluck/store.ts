import { join } from 'node:path';
import { type Result, resultSchema } from '../../shared/pluck/result.ts';
import { readStored, type StoredFormat, writeStored } from '../../shared/stored-format.ts';
import { readUserFile } from '../files/read.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeWhole } from '../files/write.ts';

const FORMAT: StoredFormat<Result> = { name: 'sitewake-pluck', version: 1, schema: resultSchema };

/** As in webpluck, a target's file has the target's name. */
export async function readResult(store: string, name: string): Promise<Result | undefined> {
  const file = join(store, name);
  const text = await readUserFile(file).catch(ifMissing);
  return text ? readStored(FORMAT, text, file) : undefined;
}

/** Private, since the page may be behind a login. */
export function writeResult(store: string, name: string, result: Result): Promise<void> {
  return writeWhole(join(store, name), writeStored(FORMAT, result), { secret: true });
}
