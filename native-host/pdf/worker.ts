import { parentPort } from 'node:worker_threads';
import { extractPdfText } from '../../shared/formats/pdf/extract.ts';

parentPort?.on('message', async (bytes: Uint8Array) => parentPort?.postMessage(await extractPdfText(bytes)));
