import { fstatSync } from 'node:fs';
import { printableJson, terminalSafe } from '../../../shared/text/escape.ts';

export function printLine(text: string): void {
  process.stdout.write(`${terminalSafe(text)}\n`);
}

/** Prints on stderr. It overwrites a progress bar, which the next event draws again. */
export function warn(text: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${terminalSafe(text)}\n`);
}

/** The byte-order mark tells Excel that a file is UTF-8. A program that reads a pipe would take it for text. */
export function printCsv(csv: string): void {
  process.stdout.write(fstatSync(process.stdout.fd).isFile() ? csv : csv.replace(/^\ufeff/, ''));
}

export function printJson(value: unknown): void {
  process.stdout.write(printableJson(value));
}
