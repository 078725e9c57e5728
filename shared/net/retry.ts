import { codeOf } from '../trouble.ts';

const PASSING = new Set(['unreachable', 'reset', 'timeout', 'cut-off']);

/** Whether this failure of a Fetcher may be temporary. */
export function mayRetry(error: unknown): boolean {
  return PASSING.has(codeOf(error) ?? '');
}
