import { standaloneCommand } from '../../../install/wrapper.ts';
import { endOfLog, logFileOf } from '../../../jobs/log.ts';
import { readJob } from '../../../jobs/store.ts';
import { viewOf } from '../../../jobs/view.ts';
import type { Handler } from '../../handler.ts';

function cronLine(id: string): string {
  const command = `${standaloneCommand()} jobs --due ${id}`;
  // To cron, a bare percent sign ends the command.
  return process.platform === 'win32' ? command : `*/5 * * * * ${command.replaceAll('%', '\\%')} >/dev/null`;
}

export const handle: Handler<'jobs.details'> = async ({ id }) => {
  const saved = await readJob(id);
  const [view, log] = await Promise.all([viewOf(saved), endOfLog(id)]);
  return { view, log, logFile: logFileOf(id), cronLine: cronLine(id) };
};
