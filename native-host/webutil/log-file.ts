import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { terminalSafe } from '../../shared/text/escape.ts';
import { Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';

export interface LogFile {
  /** Adds one line, whatever the text holds. */
  write(text: string): void;
  close(): void;
}

/** Appends to a file that only the user can read. If it can no longer be written, `onFailure` is told once. */
export function openLogFile(path: string, onFailure: (message: string) => void): LogFile {
  let descriptor: number | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true });
    descriptor = openSync(path, 'a', 0o600);
  } catch (cause) {
    throw new Trouble('no-log', `Cannot write the log ${explain(cause, path)}`, { cause });
  }
  function close(): void {
    if (descriptor !== undefined) closeSync(descriptor);
    descriptor = undefined;
  }
  return {
    write(text): void {
      try {
        if (descriptor !== undefined) writeFileSync(descriptor, `${terminalSafe(text.replace(/\r?\n/g, ' '))}\n`);
      } catch (error) {
        close();
        onFailure(`Cannot write the log ${explain(error, path)}`);
      }
    },
    close,
  };
}
