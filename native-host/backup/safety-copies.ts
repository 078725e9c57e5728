import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { SAFETY_COPY_NAME, type SafetyCopy } from '../../shared/protocol/areas/backup.ts';
import { DATA_FOLDER } from '../files/folders.ts';
import { namesIn } from '../files/paths.ts';
import { readTextLeniently } from '../files/read.ts';
import { writeAtomically } from '../files/write.ts';

const FOLDER = join(DATA_FOLDER, 'backups');
const DAYS_KEPT = 7;

export async function listSafetyCopies(): Promise<SafetyCopy[]> {
  const names = (await namesIn(FOLDER)).filter((name) => SAFETY_COPY_NAME.test(name));
  const copies = await Promise.all(
    names.map(async (name) => {
      const { mtimeMs, size } = await stat(join(FOLDER, name));
      return { name, madeAt: mtimeMs, bytes: size };
    }),
  );
  return copies.sort((a, b) => b.madeAt - a.madeAt);
}

/** Keeps one copy a day for each installation, and deletes all but its latest DAYS_KEPT. */
export async function keepSafetyCopy(installation: string, text: string): Promise<void> {
  const ending = `-${installation}.jsonl`;
  await writeAtomically(join(FOLDER, new Date().toISOString().slice(0, 10) + ending), text, { secret: true });
  const own = (await listSafetyCopies()).filter(({ name }) => name.endsWith(ending));
  for (const { name } of own.slice(DAYS_KEPT)) await rm(join(FOLDER, name), { force: true });
}

export function readSafetyCopy(name: string): Promise<string> {
  return readTextLeniently(join(FOLDER, name));
}
