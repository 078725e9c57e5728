import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Crawl } from '../../shared/crawl/crawl.ts';
import type { DrawingReport } from '../../shared/crawl/drawing/crawl-drawing.ts';
import type { DrawingOptions } from '../../shared/crawl/drawing/options.ts';
import { afterRedirects, type CrawlEvent, SKIP_REASONS, type Visit } from '../../shared/crawl/visit.ts';
import type { JobContext, Problem } from '../../shared/job/progress.ts';
import type { LinkKind, PageLinks } from '../../shared/links/find-links.ts';
import { withoutFragment } from '../../shared/net/address.ts';
import { type Fetcher, readBody } from '../../shared/net/fetcher.ts';
import { count, formatBytes } from '../../shared/text/format.ts';
import { codeOf, Trouble } from '../../shared/trouble.ts';
import { explain } from '../files/system-error.ts';

export const GRAB_LIMITS = { parts: 10_000, memoryBytes: 128 * 1024 ** 2, singleFileBytes: 256 * 1024 ** 2 } as const;
/** A file that is known to be smaller is held in memory, which is quicker than a stream. */
const SMALL_BYTES = 64 * 1024;

/** The page, or something that it needs. */
export interface PageResource {
  readonly url: string;
  readonly kind: LinkKind;
  readonly contentType: string;
  /** As served, or the path of the file that holds that. */
  readonly content: Uint8Array | string;
  readonly page?: PageLinks;
}

export interface FetchedParts {
  /** Absent when the page itself could not be fetched. */
  readonly main?: PageResource;
  partAt(url: string): PageResource | undefined;
  readonly failed: readonly Problem[];
  readonly report?: DrawingReport;
}

interface FetchPartsOptions {
  readonly fetcher: Fetcher;
  readonly asUser?: boolean;
  readonly drawing?: DrawingOptions;
  /** False fetches the page alone. */
  readonly needs: boolean;
  /** The temporary folder for large files. */
  readonly staging: string;
  /** All that the page needs is held in memory, whatever its size. */
  readonly inMemory: boolean;
}

/** Fetches one page and all that it needs. */
export async function fetchParts(
  url: string,
  options: FetchPartsOptions,
  { signal, emit }: JobContext,
): Promise<FetchedParts> {
  const parts = new Map<Visit, PageResource>();
  const failed: Problem[] = [];
  let [bytesInMemory, bytes, staged] = [0, 0, 0];

  function keepInMemory(content: Uint8Array): Uint8Array {
    if (bytesInMemory + content.length > GRAB_LIMITS.memoryBytes) {
      throw new Trouble(
        'too-large',
        `The page and its parts pass the limit of ${formatBytes(GRAB_LIMITS.memoryBytes)}.`,
      );
    }
    bytesInMemory += content.length;
    bytes += content.length;
    return content;
  }

  async function writeToStaging(body: AsyncIterable<Uint8Array>): Promise<string> {
    const path = join(options.staging, `fetched-${++staged}`);
    const file = createWriteStream(path, { highWaterMark: 1024 ** 2 });
    await pipeline(body, file).catch((cause) => {
      throw cause instanceof Trouble
        ? cause
        : new Trouble(codeOf(cause) ?? 'unwritable', explain(cause, ''), { cause });
    });
    bytes += file.bytesWritten;
    return path;
  }

  function onEvent(event: CrawlEvent): void {
    const { url: item, from, needed, named } = event.visit;
    if (event.kind === 'failed')
      failed.push({ item, reason: event.message, code: event.code, from: named ? undefined : from?.url });
    else if (event.kind === 'skipped' && needed) {
      const tooMany = `the page needs more than ${count(GRAB_LIMITS.parts, 'file')}`;
      failed.push({ item, reason: event.reason === 'ignored' ? tooMany : SKIP_REASONS[event.reason], from: from?.url });
    } else if (event.kind === 'page' || event.kind === 'file')
      emit({ kind: 'log', level: 'info', text: `Fetched ${item}` });
    emit({ kind: 'progress', ...crawl.count, bytes, current: item });
  }

  const crawl = new Crawl({
    ...options,
    signal,
    onEvent,
    level: 1,
    ignores: (): boolean => crawl.count.total > GRAB_LIMITS.parts,
    store: {
      saveDocument(visit, { snapshot: { contentType, bytes }, page }): void {
        parts.set(visit, { url: visit.url, kind: visit.kind, contentType, content: keepInMemory(bytes), page });
      },
      async saveFile(visit, reply): Promise<void> {
        const contentType = reply.header('content-type') ?? '';
        const isSmall =
          Number(reply.header('content-length')) < SMALL_BYTES && bytesInMemory < GRAB_LIMITS.memoryBytes / 2;
        const inMemory = isSmall || (options.inMemory && !visit.named);
        const content = inMemory ? keepInMemory(await readBody(reply)) : await writeToStaging(reply.body);
        parts.set(visit, { url: visit.url, kind: visit.kind, contentType, content });
      },
    },
  });
  crawl.add(url);
  await crawl.idle();

  function partAt(address: string): PageResource | undefined {
    const visit = afterRedirects(crawl.find(address));
    return visit && parts.get(visit);
  }
  return { main: partAt(withoutFragment(url)), partAt, failed, report: crawl.drawing?.report };
}

/** `top` and what it needs, directly or not, in order of appearance. */
export function partsFrom(top: PageResource, { partAt }: FetchedParts): Set<PageResource> {
  const found = new Set([top]);
  for (const { page } of found) {
    for (const link of page?.links ?? []) {
      const part = link.needed && partAt(link.url);
      if (part) found.add(part);
    }
  }
  return found;
}
