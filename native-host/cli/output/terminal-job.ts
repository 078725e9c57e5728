import { once } from 'node:events';
import { createInterface } from 'node:readline/promises';
import type { JobContext, Progress } from '../../../shared/job/progress.ts';
import { terminalSafe } from '../../../shared/text/escape.ts';
import { formatBytes } from '../../../shared/text/format.ts';
import { askPassword, hasTerminal } from './ask-password.ts';
import { warn } from './print.ts';

const BAR_WIDTH = 20;
const REDRAW_MS = 100;

/** Runs `work` with progress on stderr. The first Ctrl-C stops it cleanly and a second ends the process. */
export async function runInTerminal<Result>(
  work: (context: JobContext) => Promise<Result>,
  { verbose = false, wire = false } = {},
): Promise<Result> {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  let drawnAt = 0;
  let asking = false;
  /** The prompt takes Ctrl-C for itself, and fails. */
  async function askSecret(prompt: string): Promise<string> {
    asking = true;
    try {
      return await askPassword(prompt);
    } catch (error) {
      stop();
      throw error;
    } finally {
      asking = false;
    }
  }
  try {
    return await work({
      signal: stopping.signal,
      emit(event): void {
        if (event.kind === 'log') {
          const { level, about, text } = event;
          // On a terminal, the summary is about to say the same again.
          if ({ wire, info: verbose && !about, warning: !(about && process.stdout.isTTY), error: true }[level])
            warn(text);
        } else if (process.stderr.isTTY && !asking && performance.now() - drawnAt > REDRAW_MS) {
          drawnAt = performance.now();
          process.stderr.write(`\r\x1b[K${progressBar(event).slice(0, process.stderr.columns - 1)}`);
        }
      },
      isAttended: hasTerminal(),
      askSecret: hasTerminal() ? askSecret : undefined,
      async confirm(question): Promise<boolean> {
        if (!hasTerminal()) return false;
        asking = true;
        const prompt = createInterface({ input: process.stdin, output: process.stderr }).once('SIGINT', stop);
        // Ctrl-D closes the prompt and leaves the question unanswered.
        const answer = await Promise.race([
          prompt.question(`${terminalSafe(question)} [y/N] `, stopping),
          once(prompt, 'close').then(() => ''),
        ]).catch(() => '');
        prompt.close();
        asking = false;
        return /^y/i.test(answer.trim());
      },
    });
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    if (drawnAt) process.stderr.write('\r\x1b[K');
  }
}

function progressBar({ done, total, bytes, current = '' }: Progress): string {
  const filled = Math.round(BAR_WIDTH * Math.min(1, done / Math.max(total, 1)));
  const bar = '█'.repeat(filled).padEnd(BAR_WIDTH, '░');
  return `${bar} ${done}/${total}  ${formatBytes(bytes)}  ${terminalSafe(current).replace(/\s/g, ' ')}`;
}
