import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type Result, resultSchema } from '../../shared/pluck/result.ts';
import { readStored, type StoredFormat, writeStored } from '../../shared/stored-format.ts';
import { codeOf, messageOf } from '../../shared/trouble.ts';
import { looseName } from '../files/paths.ts';
import { readLoosely } from '../files/read.ts';
import { ifMissing } from '../files/system-error.ts';
import { writeWhole } from '../files/write.ts';

const FORMAT: StoredFormat<Result> = { name: 'sitewake-pluck', version: 1, schema: resultSchema };

/** For a target whose own name is taken, as it is in a folder that was webpluck's cache. */
const ASIDE = '.sitewake';

export interface Store {
  read(name: string): Promise<Result | undefined>;
  write(name: string, result: Result): Promise<void>;
  /** Leaves alone a file that `read` did not know, and says where the target is kept instead. Other errors go on. */
  stepAside(name: string, error: unknown): string;
}

/** As in webpluck, a target's file has the target's name. */
export async function openStore(folder: string): Promise<Store> {
  const present = new Set((await readdir(folder).catch(ifMissing))?.map(looseName));
  const nameOf = (name: string): string => (present.has(looseName(name + ASIDE)) ? name + ASIDE : name);
  const fileOf = (name: string): string => join(folder, nameOf(name));
  const has = (name: string): boolean => present.has(looseName(nameOf(name)));
  return {
    async read(name): Promise<Result | undefined> {
      const text = has(name) && (await readLoosely(fileOf(name)).catch(ifMissing));
      return text ? readStored(FORMAT, text, fileOf(name)) : undefined;
    },
    // Private, since the page may be behind a login. A first result replaces nothing that a power cut could lose.
    write: (name, result) =>
      writeWhole(fileOf(name), writeStored(FORMAT, result), { secret: true, durable: has(name) }),
    stepAside(name, error): string {
      if (codeOf(error) !== 'wrong-format' || nameOf(name) !== name) throw error;
      present.add(looseName(name + ASIDE));
      return `${name}: ${messageOf(error)} It is left as it is, and the target starts afresh in ${fileOf(name)}.`;
    },
  };
}
