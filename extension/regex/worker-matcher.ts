import {
  MATCH_MS,
  type RegexMatch,
  type RegexMatcher,
  type RegexPattern,
  runawayRegex,
} from '../../shared/regex/matcher.ts';
import { Trouble } from '../../shared/trouble.ts';
import { type CallResult, unwrapCallResult } from '../messages/call-result.ts';

export interface MatchRequest {
  readonly pattern: RegexPattern;
  readonly text: string;
}

let idle: Worker | undefined;

/** Matches in a Worker, which is ended when its time is up or `signal` aborts. */
export function matchInWorker(
  { source, flags, resumed }: RegexPattern,
  text: string,
  signal?: AbortSignal,
): Promise<RegexMatch[]> {
  signal?.throwIfAborted();
  const worker = idle ?? new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  idle = undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const settled = new AbortController();
  return new Promise<CallResult>((resolve, reject) => {
    function stop(reason: unknown): void {
      worker.terminate();
      reject(reason);
    }
    signal?.addEventListener('abort', () => stop(signal.reason), { signal: settled.signal });
    worker.onerror = () => stop(new Trouble('no-worker', 'The browser could not start the regex matcher.'));
    worker.onmessage = ({ data }: MessageEvent<'started' | CallResult>) => {
      // A busy computer may be slow to start a Worker, which is not the expression's fault.
      if (data === 'started') {
        timer = setTimeout(() => stop(runawayRegex()), MATCH_MS);
        return;
      }
      idle?.terminate();
      idle = worker;
      resolve(data);
    };
    worker.postMessage({ pattern: { source, flags, resumed }, text });
  })
    .then((answer) => unwrapCallResult(answer) as RegexMatch[])
    .finally(() => {
      clearTimeout(timer);
      settled.abort();
    });
}

/** One match at a time, so that each has the processor for all of its time limit. */
export const workerMatcher: RegexMatcher = (pattern, text) =>
  navigator.locks.request('matcher', () => matchInWorker(pattern, text));
