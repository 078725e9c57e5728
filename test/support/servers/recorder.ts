import { text } from 'node:stream/consumers';
import { site } from '../http-client.ts';

/** A site that notes each request as `POST /path body` before `answer` gets it. */
export async function recordingSite(answer) {
  const seen: string[] = [];
  const started = await site({
    async '*'(request, response) {
      const body = await text(request);
      seen.push(`${request.method} ${request.url} ${body}`.trim());
      answer(request, response.setHeader('content-type', 'text/html; charset=utf-8'), body);
    },
  });
  return { ...started, seen };
}
