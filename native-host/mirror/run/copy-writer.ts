import { hash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import { setImmediate as breathe } from 'node:timers/promises';
import { indexAliasOf } from '../../../shared/crawl/canonical-url.ts';
import type { CrawledDocument, CrawlStore, Visit } from '../../../shared/crawl/visit.ts';
import { isHtmlType } from '../../../shared/html/snapshot.ts';
import type { MirrorJob } from '../../../shared/job/mirror-job.ts';
import { type PageLinks, syntaxOf } from '../../../shared/links/find-links.ts';
import type { Fetcher, Reply } from '../../../shared/net/fetcher.ts';
import { onlyIfChanged } from '../../../shared/net/fetcher.ts';
import { codeOf, Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import { vetDocument } from '../check/check-document.ts';
import type { SignInMonitor } from '../check/sign-in-monitor.ts';
import { refuseTruncated } from '../check/truncation.ts';
import type { CopyFolder, FileContent } from '../copy/copy-folder.ts';
import type { SavedFile, UrlRecord } from '../copy/records.ts';
import { DOWNLOAD, download, resumeHeaders } from '../fetch/download.ts';
import type { DownloadLimiter, HaltableContext } from '../fetch/download-limiter.ts';
import type { LinkTranslator } from '../translate/link-translator.ts';
import { isGone } from './problems.ts';

const EMPTY = hash('sha1', '', 'base64url');
const MOST_COOKIES = 20;
const DISK_FAULTS = new Set(['ENOSPC', 'EDQUOT', 'EROFS']);

type Findings = Pick<SavedFile, 'hash' | 'login' | 'links'>;

export interface Parts {
  readonly job: MirrorJob;
  readonly run: HaltableContext;
  readonly copy: CopyFolder;
  readonly translator: LinkTranslator;
  readonly meter: DownloadLimiter;
  readonly session?: SignInMonitor;
  readonly fetcher: Fetcher;
  /** Pages are saved though they look like failures. */
  readonly accept?: boolean;
}

/** Puts what the crawl fetches into the copy. */
export class CopyWriter implements CrawlStore {
  readonly outcomes = new Map<UrlRecord, 'downloaded' | 'unchanged'>();
  /** Visits that must bring the whole reply, and whether the copy is written anew even if that has not changed. */
  readonly insisted = new Map<Visit, 'fetch' | 'rewrite'>();
  /** The names of the cookies that have been set so far. */
  readonly #cookies = new Set<string>();
  readonly #parts: Parts;
  readonly #links: SavedFile['links'];
  readonly #began = Date.now();
  /** What `checkDocument` has learnt of a document that is about to be kept. */
  readonly #vetted = new WeakMap<CrawledDocument, Findings>();

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#links = parts.job.translate === false ? 'served' : 'translated';
  }

  hasCopy(visit: Visit): boolean {
    return this.#entryOf(visit)?.file !== undefined;
  }

  /** What an interrupted run saved waits for the end of this one, where only a whole download tells if it changed. */
  isFresh(visit: Visit): boolean {
    const file = this.insisted.has(visit) ? undefined : this.#usable(visit);
    return !visit.named && !file?.etag && !file?.modified && (file?.at ?? Infinity) < this.#began;
  }

  headers(visit: Visit): Record<string, string> | undefined {
    const entry = this.#entryOf(visit);
    const rest = entry && resumeHeaders(this.#parts.copy, entry);
    if (rest || this.#parts.job.refetch || this.insisted.has(visit)) return rest;
    const { etag, modified } = this.#usable(visit) ?? {};
    return onlyIfChanged(etag, modified);
  }

  savedLinks(visit: Visit, status?: number): PageLinks | undefined {
    if (this.#parts.job.clean && isGone({ status })) return undefined;
    const entry = this.#entryOf(visit);
    visit.trapScore = entry?.file?.tedium ?? visit.trapScore;
    return entry && this.#parts.translator.readBack(entry);
  }

  /** The copy is still good. A job that asked for everything again counts it as downloaded. */
  keepAsIs(entry: UrlRecord, isRefetched = false): void {
    this.#count(entry, isRefetched);
    if (entry.to) this.#parts.copy.records.note(Object.assign(entry, { to: undefined }));
    this.#parts.translator.confirm(entry);
  }

  async checkDocument(visit: Visit, document: CrawledDocument, reply: Reply): Promise<void> {
    const { copy, meter, run } = this.#parts;
    const { bytes } = document.snapshot;
    const { file, path = '' } = this.#entryOf(visit) ?? {};
    await meter.add(bytes.length);
    meter.checkSize(bytes.length);
    // The next request goes out first, and travels while this page is written. The client takes a turn of its own.
    await breathe();
    await breathe();
    const digest = hash('sha1', document.page.bytes, 'base64url');
    const previous = file && { file, read: () => copy.read(path) };
    const login = file?.hash === digest ? file.login : await vetDocument(visit, document, reply, previous, this.#parts);
    run.signal.throwIfAborted();
    this.#refuseTruncated(visit, digest, reply, document.page.bytes);
    this.#vetted.set(document, { hash: digest, login, links: this.#links });
  }

  saveDocument(visit: Visit, document: CrawledDocument, reply: Reply): Promise<void> {
    const { translator, meter } = this.#parts;
    const { page, snapshot } = document;
    const file = describe(visit, reply, this.#vetted.get(document) ?? {});
    if (page.syntax === 'html') file.type ||= 'text/html';
    return this.#onDisk(() =>
      this.#save(visit, file, reply, (entry, path) => {
        if (page.syntax === 'html') meter.pages++;
        return file.links === 'served' ? snapshot.bytes : translator.translate(entry, path, page);
      }),
    );
  }

  saveFile(visit: Visit, reply: Reply): Promise<void> {
    const { copy, meter, job, session } = this.#parts;
    copy.settleAt(visit.url);
    return this.#onDisk(async () => {
      const entry = copy.records.entryFor(visit.url);
      const digest = await download(copy, entry, reply, meter, job.maxFileBytes ?? DOWNLOAD.unstatedBytes);
      const incoming = copy.incoming(visit.url);
      const file = describe(visit, reply, { hash: digest, login: session && 'user' });
      let isSaved = false;
      try {
        this.#refuseTruncated(visit, digest, reply, incoming);
        isSaved = await this.#save(visit, file, reply, () => incoming);
      } finally {
        if (!isSaved) rmSync(incoming, { force: true });
      }
    });
  }

  #refuseTruncated(visit: Visit, digest: string | undefined, reply: Reply, content: FileContent): void {
    const { file, path } = this.#entryOf(visit) ?? {};
    const { copy, accept } = this.#parts;
    if (file && path && file.hash !== digest && !accept) refuseTruncated(reply, content, join(copy.folder, path));
  }

  /** False when the copy had this content already. */
  async #save(
    visit: Visit,
    file: SavedFile,
    reply: Reply,
    content: (entry: UrlRecord, path: string) => FileContent,
  ): Promise<boolean> {
    const { copy, translator, job } = this.#parts;
    const entry = copy.records.entryFor(visit.url);
    file.setsCookie = entry.file?.setsCookie ?? this.#bringsNewCookie(reply);
    if (file.hash && file.hash === this.#usable(visit)?.hash && this.insisted.get(visit) !== 'rewrite') {
      const isSame = entry.file?.etag === file.etag && entry.file?.modified === file.modified && !entry.partial;
      if (!isSame) copy.records.note(Object.assign(entry, { file, partial: undefined }));
      translator.readBack(entry);
      this.keepAsIs(entry, job.refetch);
      return false;
    }
    const isWanted = entry.file || (visit.kind === 'page' && isHtmlType(file.type));
    if (file.hash === EMPTY && isWanted) throw new Trouble('empty-page', 'The server sent an empty reply.');
    const twin = entry.file ? undefined : copy.records.entries.get(indexAliasOf(visit.url));
    if (twin?.file?.hash && twin.file.hash === file.hash && /(?:^|\/)index\.html?$/.test(twin.path ?? '')) {
      if (entry.to !== twin.url) copy.records.note(Object.assign(entry, { to: twin.url }));
      return false;
    }
    const subject = { url: visit.url, kind: visit.kind, contentType: file.type, fileName: fileNameOf(reply) };
    const path = copy.freeName(entry, subject, visit.named && job.urls.length === 1);
    // A page may link to itself.
    if (!entry.file) entry.path = path;
    await copy.save(entry, path, file, content(entry, path));
    translator.confirm(entry);
    this.#count(entry, true);
    return true;
  }

  #bringsNewCookie({ header }: Reply): true | undefined {
    const known = this.#cookies.size;
    for (const [name] of header('set-cookie')?.matchAll(/(?<=^|, )[^\s=;,]+(?==)/g) ?? []) this.#cookies.add(name);
    return (this.#cookies.size > known && known < MOST_COOKIES) || undefined;
  }

  #count(entry: UrlRecord, isDownloaded: boolean): void {
    const { url, path } = entry;
    if (this.outcomes.get(entry) !== 'downloaded') this.outcomes.set(entry, isDownloaded ? 'downloaded' : 'unchanged');
    // Scripts look for these words of WebUtil's in the log.
    const text = isDownloaded ? `Downloaded ${url} as ${path}` : `File not modified, skipping download: ${url}`;
    this.#parts.run.emit({ kind: 'log', level: 'info', text });
  }

  async #onDisk(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (cause) {
      if (!(cause instanceof Error && 'syscall' in cause)) throw cause;
      const message = `Cannot write to ${explain(cause, this.#parts.copy.folder)}`;
      if (DISK_FAULTS.has(codeOf(cause) ?? '')) this.#parts.run.halt(message);
      throw new Trouble('unwritable', message, { cause });
    }
  }

  #entryOf(visit: Visit): UrlRecord | undefined {
    return this.#parts.copy.records.entries.get(visit.url);
  }

  /** The saved file, unless it is damaged or this job wants its links the other way. */
  #usable(visit: Visit): SavedFile | undefined {
    const entry = this.#entryOf(visit);
    const file = entry && !this.#parts.copy.damaged.has(entry) ? entry.file : undefined;
    return (file?.links ?? this.#links) === this.#links ? file : undefined;
  }
}

/** One literal, since V8 gives each object made by spreading a layout of its own, which triples its size. */
function describe({ kind, needed, trapScore }: Visit, { header }: Reply, { hash, login, links }: Findings): SavedFile {
  const [type = '', etag, modified] = ['content-type', 'etag', 'last-modified'].map(header);
  return {
    type,
    kind,
    needed: needed || undefined,
    etag,
    modified,
    hash,
    links,
    tedium: trapScore || undefined,
    login,
    setsCookie: undefined,
    at: Date.now(),
  };
}

function fileNameOf({ header }: Reply): string | undefined {
  const disposition = header('content-disposition');
  if (!disposition || syntaxOf(header('content-type') ?? '')) return undefined;
  const [, encoded] = /filename\*\s*=\s*utf-8'[^']*'([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename\s*=\s*(?:"([^"]+)"|([^;\s"]+))/i.exec(disposition) ?? [];
  return (encoded ? percentDecode(encoded) : (quoted ?? bare))?.split(/[/\\]/).at(-1) || undefined;
}
