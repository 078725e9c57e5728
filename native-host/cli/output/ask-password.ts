import { createInterface } from 'node:readline/promises';
import { terminalSafe } from '../../../shared/text/escape.ts';
import { Trouble } from '../../../shared/trouble.ts';

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stderr.isTTY;
}

/** Reads a line from the terminal without showing it. */
export async function askPassword(prompt: string): Promise<string> {
  // With no output, readline takes the keys but echoes none.
  const reader = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(terminalSafe(prompt));
  try {
    return await new Promise((resolve, reject) => {
      reader.once('line', resolve).once('close', () => reject(new Trouble('no-password', 'No password was given.')));
    });
  } finally {
    reader.close();
    process.stderr.write('\n');
  }
}
