import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { DATA_FOLDER } from '../files/folders.ts';
import { readStoredFile, writeStoredFile } from '../files/stored-file.ts';
import { SCHEDULER_NAMES } from './systems/choose.ts';

export const SCHEDULE_FOLDER: string = join(DATA_FOLDER, 'schedule');
/** What the system's scheduler starts. */
export const SCRIPT: string = join(SCHEDULE_FOLDER, `sitewake-schedule${process.platform === 'win32' ? '.cmd' : ''}`);
/** The schedule is on for as long as this exists. */
export const SCHEDULE_FILE: string = join(SCHEDULE_FOLDER, 'schedule.json');
export const LAST_RUN_FILE: string = join(SCHEDULE_FOLDER, 'last-run.json');
/** The watches that browsers have handed over. */
export const HAND_OVER_STORE: string = join(SCHEDULE_FOLDER, 'watches');

const scheduleSchema = v.object({ scheduler: v.picklist(SCHEDULER_NAMES), since: v.number() });
const SCHEDULE = { name: 'sitewake-schedule', version: 1, schema: scheduleSchema };
const lastRunSchema = v.object({ at: v.number(), problems: v.array(v.string()) });
const LAST_RUN = { name: 'sitewake-schedule-run', version: 1, schema: lastRunSchema };

export type Schedule = v.InferOutput<typeof scheduleSchema>;
type LastRun = v.InferOutput<typeof lastRunSchema>;

export const readSchedule = (): Promise<Schedule | undefined> => readStoredFile(SCHEDULE, SCHEDULE_FILE);
export const writeSchedule = (schedule: Schedule): Promise<void> => writeStoredFile(SCHEDULE, SCHEDULE_FILE, schedule);
export const readLastRun = (): Promise<LastRun | undefined> => readStoredFile(LAST_RUN, LAST_RUN_FILE);
export const writeLastRun = (run: LastRun): Promise<void> => writeStoredFile(LAST_RUN, LAST_RUN_FILE, run);

export const isScheduleOn = (): boolean => existsSync(SCHEDULE_FILE);
