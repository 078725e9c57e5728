import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { SiteMap } from '../../shared/map/site-map.ts';
import { warn } from '../cli/print.ts';
import { writeWhole } from '../files/write.ts';
import { mapAsJson } from './report.ts';
import type { MapOutcome } from './run-map.ts';

/** A crawl that failed or was interrupted does not replace an earlier map. */
export async function saveMap(path: string, { map, stopped }: MapOutcome): Promise<void> {
  if (!map.pages.some(({ state }) => state === 'read')) return;
  if (stopped && !map.isFull && existsSync(path)) warn(`${path} is left as it was.`);
  else await writeWhole(path, await inFormat(extname(path).toLowerCase(), map));
}

async function inFormat(ending: string, map: SiteMap): Promise<string> {
  if (ending === '.json') return `${JSON.stringify(mapAsJson(map), undefined, 2)}\n`;
  if (ending === '.svg') return (await import('../../shared/map/map-svg.ts')).mapAsSvg(map.pages);
  return (await import('../../shared/map/map-file.ts')).writeIod(map.pages);
}
