import { LIMITS } from '../limits.ts';
import { Trouble } from '../trouble.ts';
import type { Reply } from './fetcher.ts';
import { joinBytes } from './join-bytes.ts';

/** The first `limit` bytes of the body. The rest is not downloaded. */
export async function readStart(reply: Reply, limit: number): Promise<Uint8Array> {
  const deadline = performance.now() + LIMITS.pageMs;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of reply.body) {
    chunks.push(chunk);
    size += chunk.length;
    if (size >= limit) break;
    if (performance.now() > deadline) throw new Trouble('timeout', `${reply.url} is arriving too slowly to finish.`);
  }
  return joinBytes(chunks).subarray(0, limit);
}
