import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { writeStored } from '../../shared/stored-format.ts';
import { renameFile } from '../files/rename.ts';
import { readStoredFile } from '../files/stored-file.ts';
import { Trash } from '../files/trash.ts';
import { writeAtomically } from '../files/write.ts';

const recordSchema = v.object({ files: v.array(v.object({ name: v.string(), stamp: v.string() })) });
const GRAB_RECORD = { name: 'sitewake-grab', version: 1, schema: recordSchema };

/** The files that `grab` wrote for one page. A record in the data folder lists them. */
export interface OwnFiles {
  /** `foreign` is whatever an earlier grab of this page did not write, or has been changed since. */
  stateOf(name: string): 'free' | 'own' | 'foreign';
  /** Moves finished files to their names, in order. Those of the earlier grab go to the trash, and are counted. */
  replaceWith(files: ReadonlyMap<string, string>): Promise<number>;
}

export async function openOwnFiles(folder: string, recordFile: string): Promise<OwnFiles> {
  const recorded = (await readStoredFile(GRAB_RECORD, recordFile))?.files ?? [];
  const earlier = recorded.filter(({ name, stamp }) => stampOf(join(folder, name)) === stamp);
  const own = new Set(earlier.map(({ name }) => name));

  return {
    stateOf: (name) => (own.has(name) ? 'own' : stampOf(join(folder, name)) ? 'foreign' : 'free'),
    async replaceWith(files): Promise<number> {
      // Both sets are on record, so that after a kill each file is still known, whichever it is.
      const coming = [...files].map(([name, path]) => ({ name, stamp: stampOf(path) ?? '' }));
      await writeAtomically(recordFile, writeStored(GRAB_RECORD, { files: [...earlier, ...coming] }), {
        durable: false,
      });
      const trash = new Trash(folder);
      await Promise.all([...own].map((name) => trash.keep(name, files.has(name) ? 'replaced' : 'deleted')));
      for (const [name, path] of files) renameFile(path, join(folder, name));
      for (const name of own) if (!files.has(name)) rmSync(join(folder, name), { force: true });
      await trash.close();
      return own.size;
    },
  };
}

/** Stays the same when the file is renamed, and changes when it is edited. */
function stampOf(path: string): string | undefined {
  const file = lstatSync(path, { throwIfNoEntry: false });
  return file && `${file.size} ${file.mtimeMs}`;
}
