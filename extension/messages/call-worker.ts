import { unwrapCallResult } from './call-result.ts';

/** Gives a new worker its one order and awaits its `answerOf`. The worker then ends, or at once on `signal`. */
export async function callWorker<Result>(worker: Worker, order: unknown, signal: AbortSignal): Promise<Result> {
  signal.addEventListener('abort', () => worker.terminate());
  worker.postMessage(order);
  const { data } = await new Promise<MessageEvent>((resolve, reject) => {
    worker.onmessage = resolve;
    worker.onerror = ({ message }): void => reject(new Error(message));
  }).finally(() => worker.terminate());
  return unwrapCallResult(data) as Result;
}
