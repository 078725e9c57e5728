import { unwrapCallResult } from './call-result.ts';

/** Posts one request to a new worker and awaits its `toCallResult`. The worker then ends, or at once on `signal`. */
export async function callWorker<Result>(worker: Worker, request: unknown, signal: AbortSignal): Promise<Result> {
  signal.addEventListener('abort', () => worker.terminate());
  worker.postMessage(request);
  const { data } = await new Promise<MessageEvent>((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = ({ message }): void => reject(new Error(message));
  }).finally(() => worker.terminate());
  return unwrapCallResult(data) as Result;
}
