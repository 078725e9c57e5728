import { createHash, randomUUID } from 'node:crypto';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { createGzip, gzip } from 'node:zlib';
import type { PageRequest } from '../../../shared/net/fetcher.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import type { ObserveExchange, SentRequest } from '../../http/exchange.ts';
import type { ResponseHeaders } from '../../http/raw-response.ts';
import type { CopyFolder } from '../copy/copy-folder.ts';
import { portableName } from '../copy/local-name.ts';
import { STATE_FOLDER } from '../copy/records.ts';
import { ArchiveFile, type Capture } from './archive-file.ts';
import { Payload } from './payload.ts';
import {
  digestLabel,
  httpRequest,
  httpResponseHead,
  newRecordId,
  RECORD_END,
  recordHead,
  type WarcFields,
  wholeRecord,
} from './records.ts';

const REVISIT = 'http://netpreserve.org/warc/1.1/revisit';
/** New requests wait while this many exchanges are still to be written. */
const MAX_WAITING = 32;
const gzipped = promisify(gzip);

interface Exchange {
  readonly request: SentRequest;
  readonly date: string;
  readonly status: number;
  readonly headers: ResponseHeaders;
  readonly payload: Payload;
  readonly isWhole: boolean;
}

/** Writes the exchanges of one run of a mirror to a WARC file, each record gzipped by itself. */
export class Archive {
  readonly #file: ArchiveFile;
  #writing: Promise<void> = Promise.resolve();
  #waiting = 0;
  #isOpen = true;

  /** `isPersonal`: the run has a login. `onError` is given the cause when the file cannot be written. */
  constructor(
    path: string,
    private readonly copy: CopyFolder,
    private readonly isPersonal: boolean,
    private readonly onError: (message: string) => void,
  ) {
    this.#file = new ArchiveFile(path, join(copy.folder, STATE_FOLDER, `${portableName(basename(path))}.jsonl`));
  }

  async open(): Promise<this> {
    await this.#file.open(this.isPersonal).catch((cause) => {
      if (cause instanceof Trouble) throw cause;
      throw new Trouble('unwritable', `Cannot write the WARC to ${explain(cause, this.#file.path)}`, { cause });
    });
    return this;
  }

  /** The request as it must be sent for the archive to hold the whole file, whatever the copy has already. */
  async prepare(request: PageRequest): Promise<PageRequest> {
    if (this.#waiting >= MAX_WAITING) await this.#writing;
    const { 'if-none-match': etag, 'if-modified-since': since, 'if-range': part, ...headers } = request.headers ?? {};
    const { range: _range, ...whole } = headers;
    const known = this.#file.captures.get(request.url);
    const isHeld = known && !part && (etag ? etag === known.etag : since === known.modified);
    return isHeld ? request : { ...request, headers: part ? whole : headers };
  }

  readonly observe: ObserveExchange = (sent) => {
    const date = new Date().toISOString();
    const payload = new Payload(this.copy.incoming(randomUUID()));
    // What a signed-in page sends may hold its token.
    const request = this.isPersonal ? { ...sent, body: undefined } : sent;
    return {
      chunk: (bytes) => {
        try {
          if (this.#isOpen) payload.add(bytes);
        } catch (error) {
          this.#fail(error);
        }
      },
      end: (status, headers, isWhole) => {
        // Half a file would be replayed in place of the whole one that a retry brings.
        if (!this.#isOpen || status === 0 || (!isWhole && status < 300)) return payload.discard();
        this.#waiting++;
        this.#writing = this.#writing
          .then(() => (this.#isOpen ? this.#write({ request, date, status, headers, payload, isWhole }) : undefined))
          .finally(() => {
            this.#waiting--;
            payload.discard();
          })
          .catch((error) => this.#fail(error));
      },
    };
  };

  /** Call it when the HTTP client has been closed. Gives the file, unless nothing was ever written to it. */
  async close(): Promise<string | undefined> {
    while (this.#waiting > 0) await this.#writing;
    this.#isOpen = false;
    try {
      return this.#file.close() ? this.#file.path : undefined;
    } catch (error) {
      this.#fail(error);
      return undefined;
    }
  }

  #fail(error: unknown): void {
    this.#isOpen = false;
    this.onError(`Cannot write the WARC to ${explain(error, this.#file.path)}`);
  }

  async #write({ request, date, status, headers, payload, isWhole }: Exchange): Promise<void> {
    const [url, id, digest] = [request.url.href, newRecordId(), payload.digest()];
    const fieldsOf = (type: string, recordId: string): WarcFields => ({
      'WARC-Type': type,
      'WARC-Record-ID': recordId,
      'WARC-Date': date,
      'WARC-Target-URI': url,
      'Content-Type': `application/http;msgtype=${type === 'request' ? type : 'response'}`,
    });
    const isCapture = request.method === 'GET' && status === 200;
    const known = this.#file.captures.get(url);
    const earlier = status === 304 || (isCapture && known?.digest === digest) ? known : undefined;
    const head = httpResponseHead(status, headers);
    const asked = gzipped(
      wholeRecord({ ...fieldsOf('request', newRecordId()), 'WARC-Concurrent-To': id }, httpRequest(request)),
    );
    if (earlier) {
      this.#file.write(await gzipped(wholeRecord({ ...fieldsOf('revisit', id), ...revisitOf(earlier, status) }, head)));
    } else {
      const about = { 'WARC-Payload-Digest': digest, 'WARC-Truncated': isWhole ? undefined : 'unspecified' };
      await this.#writeResponse({ ...fieldsOf('response', id), ...about }, head, payload);
    }
    this.#file.write(await asked);
    const [etag, modified] = [headers.etag, headers['last-modified']].map((value) => value && String(value).trim());
    const original = { id: earlier?.id ?? id, date: earlier?.date ?? date };
    this.#file.commit(isCapture ? { url, ...original, digest, etag, modified } : undefined);
  }

  async #writeResponse(fields: WarcFields, head: Buffer, payload: Payload): Promise<void> {
    const { bytes } = payload;
    if (bytes) return this.#file.write(await gzipped(wholeRecord(fields, Buffer.concat([head, bytes]))));
    const block = createHash('sha1').update(head);
    for await (const chunk of payload) block.update(chunk);
    const length = head.length + payload.length;
    async function* record(): AsyncIterable<Uint8Array> {
      yield Buffer.concat([
        recordHead({ ...fields, 'WARC-Block-Digest': digestLabel(block), 'Content-Length': length }),
        head,
      ]);
      yield* payload;
      yield RECORD_END;
    }
    await pipeline(record, createGzip(), async (packed) => {
      for await (const chunk of packed) this.#file.write(chunk);
    });
  }
}

function revisitOf({ url, id, date, digest }: Capture, status: number): WarcFields {
  return {
    'WARC-Profile': `${REVISIT}/${status === 304 ? 'server-not-modified' : 'identical-payload-digest'}`,
    'WARC-Refers-To': id,
    'WARC-Refers-To-Target-URI': url,
    'WARC-Refers-To-Date': date,
    'WARC-Payload-Digest': digest,
  };
}
