import * as v from 'valibot';
import { type Collected, type HostEntry, installationSchema, putSchema } from '../../watch/hand-over/hand-over.ts';
import { resultType } from '../message.ts';

export interface ScheduleStatus {
  readonly isOn: boolean;
  /** Such as `cron`. */
  readonly scheduler?: string;
  readonly lastRunAt?: number;
  /** Why it does not run, and the fix. */
  readonly fault?: { readonly text: string; readonly fix: string };
  /** When this scheduler does not run. */
  readonly caveat?: string;
  /** What went wrong in the runs, such as alerts that could not be sent. */
  readonly problems: readonly string[];
  /** Of all browsers: how many the host checks, has yet to try, and leaves to their browser. */
  readonly watches: Readonly<Record<'agrees' | 'untried' | 'differs', number>>;
}

const nothing = v.object({});
const installation = installationSchema;

export const methods = {
  'schedule.status': { params: nothing, result: resultType<ScheduleStatus>() },
  /** These two take nothing from the browser. What is registered is always the host's own script. */
  'schedule.on': { params: nothing, result: resultType() },
  'schedule.off': { params: nothing, result: resultType() },
  'schedule.list': {
    params: v.object({ installation }),
    result: resultType<{ isOn: boolean; entries: HostEntry[] }>(),
  },
  /** `after` confirms that the browser has stored that report, which the host then deletes. */
  'schedule.collect': {
    params: v.object({ installation, id: v.string(), after: v.optional(v.string()) }),
    result: resultType<Collected>(),
  },
  'schedule.put': {
    params: v.object({ installation, ...putSchema.entries }),
    result: resultType<{ entry?: HostEntry } | undefined>(),
  },
  /** Fetches the watches that are still untried, and answers at the end. */
  'schedule.try': { params: nothing, result: resultType() },
};
