import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { type PdfText, pdfTooSlow } from '../../shared/formats/pdf/pdf-text.ts';
import { LIMITS } from '../../shared/limits.ts';
import { formatBytes } from '../../shared/text/format.ts';
import { messageOf, Trouble } from '../../shared/trouble.ts';

/** A worker's own limits leave out buffers, which is where a compressed stream unpacks. So the process is measured. */
const MEMORY_BYTES = 1024 ** 3;
const MEASURE_MS = 100;

/** One file at a time, so that each has the processor for all of its time limit. */
const inTurn = pLimit(1);
let idle: Worker | undefined;

export function readPdfInWorker(bytes: Uint8Array): Promise<PdfText> {
  return inTurn(async () => {
    // vite.host.config.ts builds worker.ts under this name.
    const worker = idle ?? new Worker(new URL('pdf-worker.js', import.meta.url));
    idle = undefined;
    const stop = new AbortController();
    const [deadline, ceiling] = [performance.now() + LIMITS.pdfMs, process.memoryUsage.rss() + MEMORY_BYTES];
    const guard = setInterval(() => {
      if (performance.now() > deadline) stop.abort(pdfTooSlow());
      else if (process.memoryUsage.rss() > ceiling) {
        stop.abort(new Trouble('too-large', `The PDF takes more than ${formatBytes(MEMORY_BYTES)} of memory to read.`));
      }
    }, MEASURE_MS);
    try {
      worker.postMessage(new Uint8Array(bytes));
      const [text] = await once(worker, 'message', { signal: stop.signal });
      worker.unref();
      idle = worker;
      return text;
    } catch (cause) {
      await worker.terminate();
      throw stop.signal.reason ?? new Trouble('no-worker', `The PDF reader stopped: ${messageOf(cause)}`, { cause });
    } finally {
      clearInterval(guard);
    }
  });
}
