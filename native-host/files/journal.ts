import { appendFileSync, closeSync, fsyncSync, openSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { renameFile } from './rename.ts';
import { ifMissing } from './system-error.ts';

/** A JSON-lines file that grows by appending, so a kill or a full disk cuts at most one line. Readers skip that line. */
export class Journal {
  #descriptor?: number;

  constructor(readonly path: string) {}

  /** A missing file has no lines. */
  async read(onLine: (line: string) => void): Promise<void> {
    const handle = await open(this.path).catch(ifMissing);
    try {
      for await (const line of handle?.readLines() ?? []) onLine(line);
    } finally {
      await handle?.close();
    }
  }

  /** `lines` ends in a newline. A file that this creates is private to the user. */
  append(lines: string): void {
    // The last line in the file may have been cut short.
    const separator = this.#descriptor === undefined ? '\n' : '';
    this.#descriptor ??= openSync(this.path, 'a', 0o600);
    try {
      appendFileSync(this.#descriptor, separator + lines);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Replaces the whole file atomically. It is written in batches, so that a large one is never a single string. */
  replace(header: string, values: readonly object[]): void {
    this.close();
    const descriptor = openSync(`${this.path}.new`, 'w');
    try {
      appendFileSync(descriptor, header);
      for (let done = 0; done < values.length; done += 1000) {
        const lines = values.slice(done, done + 1000).map((value) => `${JSON.stringify(value)}\n`);
        appendFileSync(descriptor, lines.join(''));
      }
      if (values.length > 0) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameFile(`${this.path}.new`, this.path);
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
