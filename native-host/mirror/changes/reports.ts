import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type SiteChanges, siteChangesSchema } from '../../../shared/job/site-changes.ts';
import { namesIn } from '../../files/paths.ts';
import { readStoredFile, writeStoredFile } from '../../files/stored-file.ts';
import { STATE_FOLDER } from '../copy/records.ts';

export const CHANGES_FOLDER = `${STATE_FOLDER}/changes`;
const FORMAT = { name: 'sitewake-changes', version: 1, schema: siteChangesSchema };
const REPORTS_KEPT = 10;
const REPORT_PAGE = /^\.sitewake\/changes\/\d+\/\w+\.html$/;

/** The folder of one update's report, from the copy's. */
export const reportFolderOf = (at: number): string => `${CHANGES_FOLDER}/${at}`;

export const reportPageOf = (at: number): string => `${reportFolderOf(at)}/index.html`;

export const isReportPage = (path: string): boolean => REPORT_PAGE.test(path);

/** Newest first. One that a kill left unfinished is among them, but cannot be read. */
export async function reportTimes(copy: string): Promise<number[]> {
  const names = await namesIn(join(copy, CHANGES_FOLDER));
  return names.flatMap((name) => (/^\d+$/.test(name) ? Number(name) : [])).sort((a, b) => b - a);
}

/** The reports that were made after `since`, newest first. */
export async function readReports(copy: string, since = 0): Promise<SiteChanges[]> {
  const times = (await reportTimes(copy)).filter((at) => at > since);
  const reports = times.map((at) => readStoredFile(FORMAT, join(copy, reportFolderOf(at), 'changes.json')));
  return (await Promise.all(reports)).filter((report) => report !== undefined);
}

/** Call it when the report's pages are written. It clears the oldest reports. */
export async function commitReport(copy: string, changes: SiteChanges): Promise<void> {
  await writeStoredFile(FORMAT, join(copy, reportFolderOf(changes.at), 'changes.json'), changes);
  for (const at of (await reportTimes(copy)).slice(REPORTS_KEPT)) await discardReport(copy, at);
}

export function discardReport(copy: string, at: number): Promise<void> {
  return rm(join(copy, reportFolderOf(at)), { recursive: true, force: true });
}
