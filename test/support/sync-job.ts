import './temporary-home.ts';
import * as v from 'valibot';
import { runSync } from '../../native-host/sync/run-sync.ts';
import type { JobContext } from '../../shared/job/progress.ts';
import { parseServerAddress } from '../../shared/job/server-address.ts';
import { type SyncJobInput, syncJobSchema } from '../../shared/job/sync-job.ts';

/** Runs a job in this process, as WEBUTIL.INI and the Jobs screen do. */
export function syncJob(
  { local, url }: { local: string; url: string },
  job: Partial<SyncJobInput>,
  context: Partial<JobContext> = {},
) {
  const { server, path } = parseServerAddress(url);
  const whole = { kind: 'sync', server: { ...server, retryDelayMs: 10 }, local, remote: path, ...job };
  const quiet = { signal: new AbortController().signal, emit() {}, confirm: async () => false };
  return runSync(v.parse(syncJobSchema, whole), { ...quiet, ...context });
}
