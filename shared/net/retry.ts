import { codeOf } from '../trouble.ts';

const PASSING = new Set(['unreachable', 'reset', 'timeout', 'cut-off']);

/** Whether asking again may get past this failure of a Fetcher. */
export function mayRetry(error: unknown): boolean {
  return PASSING.has(codeOf(error) ?? '');
}
