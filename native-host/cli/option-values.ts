import { InvalidArgumentError } from 'commander';

/** A commander parser for a count of at least 1. */
export function positiveInteger(text: string): number {
  if (/^[1-9]\d*$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a whole number of 1 or more.');
}

/** A commander parser for an option that may be repeated. */
export function repeated(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
