import { extractPdfText } from '../../shared/formats/pdf/extract.ts';

// The answer has a port of its own, since PDF.js posts to the worker's.
addEventListener('message', async ({ data, ports: [answer] }: MessageEvent<Uint8Array>) =>
  answer?.postMessage(await extractPdfText(data)),
);
