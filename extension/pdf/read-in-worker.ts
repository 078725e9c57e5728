import { toBase64 } from '@exodus/bytes/base64.js';
import { type PdfText, pdfTooSlow } from '../../shared/formats/pdf/pdf-text.ts';
import { LIMITS } from '../../shared/limits.ts';
import { Trouble } from '../../shared/trouble.ts';
import { callOffscreen } from '../messages/offscreen.ts';

export interface PdfRequest {
  /** In base64, since messages between the extension's pages are JSON. */
  readonly pdf: string;
}

/** A comparison reads two files in a row. After that, the worker's memory is given back. */
const IDLE_MS = 5000;

let idle: { readonly worker: Worker; readonly closing: ReturnType<typeof setTimeout> } | undefined;

/** One file at a time, so that each has the processor for all of its time limit. */
export async function readPdfInWorker(bytes: Uint8Array): Promise<PdfText> {
  if (typeof Worker !== 'undefined') return navigator.locks.request('pdf', () => read(bytes));
  const request: PdfRequest = { pdf: toBase64(bytes) };
  return (await callOffscreen(request)) as PdfText;
}

async function read(bytes: Uint8Array): Promise<PdfText> {
  clearTimeout(idle?.closing);
  const worker = idle?.worker ?? new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  idle = undefined;
  const { port1: answers, port2 } = new MessageChannel();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function close(): void {
    worker.terminate();
    idle = undefined;
  }
  try {
    const text = await new Promise<PdfText>((resolve, reject) => {
      timer = setTimeout(() => reject(pdfTooSlow()), LIMITS.pdfMs);
      worker.onerror = () => reject(new Trouble('no-worker', 'The browser could not run the PDF reader.'));
      answers.onmessage = ({ data }: MessageEvent<PdfText>) => resolve(data);
      worker.postMessage(bytes, [port2]);
    });
    idle = { worker, closing: setTimeout(close, IDLE_MS) };
    return text;
  } catch (error) {
    close();
    throw error;
  } finally {
    clearTimeout(timer);
    answers.close();
  }
}
