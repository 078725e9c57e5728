import { appendFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobContext } from '../../shared/job/progress.ts';
import { JOB_COMMANDS, type LiveProgress } from '../../shared/job/saved-job.ts';
import { HOUR } from '../../shared/text/duration.ts';
import { logFileOf, logLine, rotateLog } from './log.ts';
import { NO_PROGRESS, takeCommand, writeProgress } from './progress-file.ts';

const TICK_MS = 250;
const ANSWER_MS = HOUR;

/** Whoever started a saved job: a terminal or a browser. */
export interface JobCaller
  extends Pick<JobContext, 'signal'>,
    Partial<Pick<JobContext, 'emit' | 'confirm' | 'isAttended'>> {
  /** Called after the job's progress was written. `question` is set when the job has just asked one. */
  onProgress?(question?: string): void;
}

/** Runs `work` with a context that writes the job's log and progress to disk, and reads stop, yes and no from there. */
export async function withMonitor<Result>(
  id: string,
  caller: JobCaller,
  work: (context: JobContext) => Promise<Result>,
): Promise<Result> {
  const stopping = new AbortController();
  const signal = AbortSignal.any([caller.signal, stopping.signal]);
  let live = NO_PROGRESS;
  let written: LiveProgress | undefined;
  let lines = '';

  async function flush(): Promise<void> {
    const [now, text, before] = [live, lines, written];
    if (now === before && !text) return;
    [written, lines] = [now, ''];
    // On a full disk the job's own writes fail, and name the cause.
    await Promise.allSettled([writeProgress(id, now), text && appendFile(logFileOf(id), text, { mode: 0o600 })]);
    caller.onProgress?.(now.question === before?.question ? undefined : now.question);
  }

  async function askOnScreen(question: string): Promise<boolean> {
    await Promise.all([takeCommand(id, 'yes'), takeCommand(id, 'no')]);
    live = { ...live, question };
    try {
      for (
        const deadline = Date.now() + ANSWER_MS;
        Date.now() < deadline && !signal.aborted;
        await sleep(TICK_MS / 2)
      ) {
        if (await takeCommand(id, 'yes')) return true;
        if (await takeCommand(id, 'no')) break;
      }
      return false;
    } finally {
      live = { ...live, question: undefined };
    }
  }

  await Promise.all([rotateLog(id), ...JOB_COMMANDS.map((word) => takeCommand(id, word))]);
  await flush();
  const ended = new AbortController();
  const ticking = (async (): Promise<void> => {
    while (!ended.signal.aborted) {
      await sleep(TICK_MS, undefined, ended).catch(() => undefined);
      if (await takeCommand(id, 'stop')) stopping.abort();
      await flush();
    }
  })();
  try {
    return await work({
      signal,
      source: 'form',
      isAttended: caller.confirm ? caller.isAttended : true,
      emit(event): void {
        caller.emit?.(event);
        if (event.kind === 'progress') {
          live = { ...live, done: event.done, total: event.total, bytes: event.bytes, current: event.current };
        } else if (event.level !== 'wire') {
          lines += logLine(event);
          if (event.level !== 'info' || event.about === 'failed') live = { ...live, errors: live.errors + 1 };
        }
      },
      async confirm(question): Promise<boolean> {
        const agreed = await (caller.confirm ?? askOnScreen)(question);
        lines += logLine({ level: 'info', text: `${question} ${agreed ? 'Yes.' : 'No.'}` });
        return agreed;
      },
    });
  } finally {
    ended.abort();
    await ticking;
    await flush();
  }
}
