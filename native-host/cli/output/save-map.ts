import { existsSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import type { SiteMap } from '../../../shared/map/site-map.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { MapOutcome } from '../../map/run-map.ts';
import { mapAsJson } from './map-report.ts';
import { warn } from './print.ts';

/** Refuses before the crawl, whose result would otherwise be lost. */
export async function checkWritable(path: string): Promise<void> {
  let nearest = resolve(path);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  const isFolder = (await stat(nearest)).isDirectory();
  try {
    if (isFolder === existsSync(path)) throw Object.assign(new Error(), { code: isFolder ? 'EISDIR' : 'ENOTDIR' });
    await access(nearest, constants.W_OK);
  } catch (cause) {
    throw new Trouble('unwritable', `Cannot write ${explain(cause, path)}`, { cause });
  }
}

/** A crawl that failed or was interrupted does not replace an earlier map. */
export async function saveMap(path: string, { map, ending }: MapOutcome): Promise<void> {
  if (ending === 'failed') return;
  if (ending === 'interrupted' && existsSync(path)) warn(`${path} is left as it was.`);
  else await writeAtomically(path, await inFormat(extname(path).toLowerCase(), map));
}

async function inFormat(ending: string, map: SiteMap): Promise<string> {
  if (ending === '.json') return `${JSON.stringify(mapAsJson(map), undefined, 2)}\n`;
  if (ending === '.svg') return (await import('../../../shared/map/draw/map-svg.ts')).mapAsSvg(map.pages);
  return (await import('../../../shared/map/map-file.ts')).writeIod(map.pages);
}
