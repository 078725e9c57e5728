// Fetches and parses one page for Extract, Dismantle or the HTML Stream, off the main thread.
import { StatusTrouble } from '../../../../shared/crawl/retries.ts';
import { decodePage } from '../../../../shared/html/decode.ts';
import { mediaTypeOf } from '../../../../shared/html/snapshot.ts';
import { type Extract, extractOf } from '../../../../shared/map/extract.ts';
import { type Resources, resourcesOf } from '../../../../shared/map/resources.ts';
import { readBody } from '../../../../shared/net/fetcher.ts';
import { Trouble } from '../../../../shared/trouble.ts';
import { toCallResult } from '../../../messages/call-result.ts';
import { permittedFetcher } from '../../../net/permitted-fetcher.ts';

export interface ReadResults {
  readonly text: Extract;
  readonly resources: Resources;
  readonly source: string;
}

export interface ReadRequest {
  readonly url: string;
  readonly wanted: keyof ReadResults;
  readonly cookies: boolean;
  readonly ignore: readonly string[];
}

async function read({ url, wanted, cookies, ignore }: ReadRequest): Promise<ReadResults[keyof ReadResults]> {
  const reply = await permittedFetcher({ cookies, hasAccess: () => true })({ url });
  const contentType = reply.header('content-type') ?? '';
  const type = mediaTypeOf(contentType);
  if (reply.status >= 400) throw new StatusTrouble(reply);
  if (!/^$|^text\/|xml$|json$/.test(type)) throw new Trouble('not-text', `This is a file of type ${type}, not a page.`);
  const snapshot = { url: reply.url, contentType, bytes: await readBody(reply) };
  if (wanted === 'source') return decodePage(snapshot.bytes, contentType).text;
  return wanted === 'text' ? extractOf(snapshot) : resourcesOf(snapshot, ignore);
}

self.onmessage = async ({ data }: MessageEvent<ReadRequest>): Promise<void> =>
  postMessage(await toCallResult(() => read(data)));
