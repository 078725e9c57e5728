import { existsSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import { dirname, extname, resolve } from 'node:path';
import { writeIod } from '../../../shared/map/map-file.ts';
import type { LinkReport } from '../../../shared/map/report/link-report.ts';
import { REPORT_FORMATS, type ReportFormat, writeReport } from '../../../shared/map/report/write-report.ts';
import type { SiteMap } from '../../../shared/map/site-map.ts';
import { printableJson } from '../../../shared/text/escape.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import { writeAtomically } from '../../files/write.ts';
import type { MapOutcome } from '../../map/run-map.ts';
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

/** A crawl that failed or was interrupted does not replace an earlier map. True when the map was saved. */
export async function saveMap(path: string, { map, ending }: MapOutcome, json: () => object): Promise<boolean> {
  if (ending === 'failed') return false;
  if (ending === 'interrupted' && existsSync(path)) {
    warn(`${path} is left as it was.`);
    return false;
  }
  await writeAtomically(path, await inFormat(extname(path).toLowerCase(), map, json));
  return true;
}

/** The format that a report's file name asks for. */
export function reportFormatOf(path: string): ReportFormat {
  const format = REPORT_FORMATS.find(
    (each) =>
      `.${each}` ===
      extname(path)
        .toLowerCase()
        .replace(/^\.htm$/, '.html'),
  );
  if (!format) throw new Trouble('bad-option', `--report takes a file that ends in .csv, .html or .json, not ${path}.`);
  return format;
}

/** It is written whatever the ending, since an earlier report that stayed would pass for this run's. */
export function saveReport(path: string, report: LinkReport): Promise<void> {
  return writeAtomically(path, writeReport(report, reportFormatOf(path)));
}

async function inFormat(ending: string, map: SiteMap, json: () => object): Promise<string> {
  if (ending === '.json') return printableJson(json());
  if (ending === '.svg') return (await import('../../../shared/map/draw/map-svg.ts')).mapAsSvg(map.pages);
  return writeIod(map.pages);
}
