import { rmSync } from 'node:fs';
import { indexAliasOf } from '../../../shared/crawl/filters/canonical-url.ts';
import { distinctParts, type PagePart, partLink, withParts } from '../../../shared/crawl/parts.ts';
import type { BareLink, CrawledDocument, CrawlStore, Visit } from '../../../shared/crawl/visit.ts';
import { isHtmlType, type Snapshot } from '../../../shared/html/snapshot.ts';
import { type MirrorJob, renderModeOf } from '../../../shared/job/mirror-job.ts';
import type { PageLinks } from '../../../shared/links/find-links.ts';
import { onlyIfChanged, type Reply } from '../../../shared/net/fetcher.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { PageChecker } from '../check/page-checker.ts';
import type { CopyFolder, FileContent } from '../copy/copy-folder.ts';
import { contentHash } from '../copy/integrity.ts';
import type { SavedFile, UrlRecord } from '../copy/records.ts';
import { keepSource, sourceFileOf } from '../copy/sources.ts';
import { downloadToIncoming, fileNameOf, resumeHeaders } from '../fetch/download.ts';
import type { DownloadLimiter, HaltableContext } from '../fetch/download-limiter.ts';
import type { LinkTranslator, Translation } from '../translate/link-translator.ts';
import { writingTo } from './disk-errors.ts';
import { type CheckedFields, isDrawnAsWanted, savedFileOf } from './saved-file.ts';
import { isGone } from './summary.ts';

const EMPTY_HASH = contentHash('');
const MAX_COOKIES = 20;

/** Why a whole reply is needed: to `compare` it with the saved file, or to `rewrite` that file even if it is the same. */
export type Refetch = 'compare' | 'rewrite';

/** Puts what the crawl fetches into the copy. */
export class CopyWriter implements CrawlStore {
  readonly downloaded = new Set<UrlRecord>();
  readonly unchanged = new Set<UrlRecord>();
  readonly #links: SavedFile['links'];
  readonly #began = Date.now();
  readonly #refetches = new Map<Visit, Refetch>();
  readonly #cookieNames = new Set<string>();
  /** Passes from `checkDocument` to `saveDocument`. */
  readonly #checked = new WeakMap<CrawledDocument, CheckedFields>();

  constructor(
    private readonly job: MirrorJob,
    private readonly copy: CopyFolder,
    private readonly translator: LinkTranslator,
    private readonly checker: PageChecker,
    private readonly limiter: DownloadLimiter,
    private readonly run: HaltableContext,
  ) {
    this.#links = job.translate === false ? 'served' : 'translated';
  }

  requireFullReply(visit: Visit, how: Refetch): void {
    this.#refetches.set(visit, how);
  }

  hasCopy(visit: Visit): boolean {
    return this.#entryOf(visit)?.file !== undefined;
  }

  /** True for a file that an interrupted run saved and that has no validator. It is compared at the end of this run. */
  isFresh(visit: Visit): boolean {
    const file = visit.named || this.#refetches.has(visit) ? undefined : this.#usable(visit);
    return !file?.etag && !file?.modified && (file?.at ?? Infinity) < this.#began;
  }

  headers(visit: Visit): Record<string, string> | undefined {
    const entry = this.#entryOf(visit);
    const rest = entry && resumeHeaders(this.copy, entry);
    if (rest || this.job.refetch || this.#refetches.has(visit)) return rest;
    const { etag, modified } = this.#usable(visit) ?? {};
    return onlyIfChanged(etag, modified);
  }

  savedLinks(visit: Visit, status?: number): PageLinks | undefined {
    const entry = this.#resume(visit, status);
    const page = entry && this.translator.readSaved(entry);
    return page && withParts(page, entry.file?.drawing?.parts);
  }

  indexedLinks(visit: Visit, status?: number): BareLink[] | undefined {
    const entry = this.#resume(visit, status);
    const links = entry && this.translator.indexedLinks(entry);
    return links?.concat(entry?.file?.drawing?.parts.map((part) => partLink(part)) ?? []);
  }

  /** The record from whose file the crawl goes on. The visit gets back its trap score. */
  #resume(visit: Visit, status?: number): UrlRecord | undefined {
    if (this.job.clean && isGone({ status })) return undefined;
    const entry = this.#entryOf(visit);
    visit.trapScore = entry?.file?.tedium ?? visit.trapScore;
    return entry;
  }

  hasDrawn(visit: Visit, source: Snapshot, { header }: Reply): boolean {
    const [entry, file] = [this.#entryOf(visit), this.#usable(visit)];
    if (!entry || !file?.drawing || this.job.refetch || this.#refetches.get(visit) === 'rewrite') return false;
    if (file.drawing.source !== contentHash(source.bytes)) return false;
    const [etag, modified] = ['etag', 'last-modified'].map(header);
    if (etag !== file.etag || modified !== file.modified)
      this.copy.records.update(entry, 'file', { ...file, etag, modified });
    return true;
  }

  addParts(visit: Visit, parts: readonly PagePart[]): void {
    const entry = this.#entryOf(visit);
    if (!entry?.file?.drawing) return;
    entry.file.drawing.parts = distinctParts([...entry.file.drawing.parts, ...parts]);
    this.copy.records.note(entry);
  }

  /** The copy is still good. A job that asked for everything again counts it as downloaded. */
  keepUnchanged(entry: UrlRecord, isRefetched = false): void {
    this.#count(entry, isRefetched);
    this.copy.records.update(entry, 'to', undefined);
    this.translator.confirm(entry);
  }

  async checkDocument(visit: Visit, document: CrawledDocument, reply: Reply): Promise<void> {
    const { length } = document.snapshot.bytes;
    await this.limiter.add(length);
    this.limiter.checkSize(length);
    const digest = contentHash(document.page.bytes);
    const login = await this.checker.checkDocument(visit, document, reply, digest);
    this.run.signal.throwIfAborted();
    this.checker.checkComplete(visit, document.page.bytes, reply, digest);
    const drawing = document.drawing && {
      ...document.drawing,
      source: contentHash(document.drawing.source.bytes),
      parts: distinctParts(document.drawing.parts),
    };
    const scriptsChecked = (visit.named && renderModeOf(this.job) !== 'never') || undefined;
    this.#checked.set(document, { hash: digest, login, links: this.#links, drawing, scriptsChecked });
  }

  saveDocument(visit: Visit, document: CrawledDocument, reply: Reply): Promise<void> {
    const { page, snapshot } = document;
    const file = savedFileOf(visit, reply, this.#checked.get(document) ?? {});
    if (page.syntax === 'html') file.type ||= 'text/html';
    return writingTo(this.run, this.copy.folder, async () => {
      const sourceFile = sourceFileOf(this.copy.folder, file);
      if (sourceFile && document.drawing) keepSource(sourceFile, document.drawing.source.bytes);
      let translation: Translation | undefined;
      await this.#save(visit, file, reply, (entry, path) => {
        if (page.syntax === 'html') this.limiter.pages++;
        if (file.links === 'translated') translation = this.translator.translate(entry, path, page);
        return (translation ?? snapshot).bytes;
      });
      if (translation) this.translator.noteSaved(this.copy.records.entryFor(visit.url), translation);
    });
  }

  saveFile(visit: Visit, reply: Reply): Promise<void> {
    this.copy.homeHost(visit.url);
    return writingTo(this.run, this.copy.folder, async () => {
      const entry = this.copy.records.entryFor(visit.url);
      const digest = await downloadToIncoming(this.copy, entry, reply, this.limiter);
      const incoming = this.copy.incoming(visit.url);
      const file = savedFileOf(visit, reply, { hash: digest, login: this.checker.loginOfFiles });
      let isSaved = false;
      try {
        this.checker.checkComplete(visit, incoming, reply, digest);
        isSaved = await this.#save(visit, file, reply, () => incoming);
      } finally {
        if (!isSaved) rmSync(incoming, { force: true });
      }
    });
  }

  /** False when the copy had this content already. */
  async #save(
    visit: Visit,
    file: SavedFile,
    reply: Reply,
    content: (entry: UrlRecord, path: string) => FileContent,
  ): Promise<boolean> {
    const entry = this.copy.records.entryFor(visit.url);
    file.setsCookie = entry.file?.setsCookie ?? this.#bringsNewCookie(reply);
    if (file.hash && file.hash === this.#usable(visit)?.hash && this.#refetches.get(visit) !== 'rewrite') {
      const isSame = entry.file?.etag === file.etag && entry.file?.modified === file.modified && !entry.partial;
      const hasLearnt = file.drawing || entry.file?.drawing || file.scriptsChecked !== entry.file?.scriptsChecked;
      if (!isSame || hasLearnt) this.copy.records.note(Object.assign(entry, { file, partial: undefined }));
      if (!this.translator.indexedLinks(entry)) this.translator.readSaved(entry);
      this.keepUnchanged(entry, this.job.refetch);
      return false;
    }
    const needsContent = entry.file || (visit.kind === 'page' && isHtmlType(file.type));
    if (file.hash === EMPTY_HASH && needsContent) throw new Trouble('empty-page', 'The server sent an empty reply.');
    // `/docs/` and `/docs/index.html` share a file when their content is the same.
    const alias = entry.file ? undefined : this.copy.records.entries.get(indexAliasOf(visit.url));
    if (alias?.file?.hash && alias.file.hash === file.hash && /(?:^|\/)index\.html?$/.test(alias.path ?? '')) {
      this.copy.records.update(entry, 'to', alias.url);
      return false;
    }
    const facts = { url: visit.url, kind: visit.kind, contentType: file.type, fileName: fileNameOf(reply) };
    const path = this.copy.freePathFor(entry, facts, visit.named && this.job.urls.length === 1);
    // The path must be known before translation, since a page may link to itself.
    if (!entry.file) entry.path = path;
    await this.copy.save(entry, path, file, content(entry, path));
    this.translator.confirm(entry);
    this.#count(entry, true);
    return true;
  }

  #bringsNewCookie({ header }: Reply): true | undefined {
    const known = this.#cookieNames.size;
    for (const [name] of header('set-cookie')?.matchAll(/(?<=^|, )[^\s=;,]+(?==)/g) ?? []) this.#cookieNames.add(name);
    return (this.#cookieNames.size > known && known < MAX_COOKIES) || undefined;
  }

  #count(entry: UrlRecord, isDownloaded: boolean): void {
    const { url, path } = entry;
    if (isDownloaded) this.downloaded.add(entry);
    if (this.downloaded.has(entry)) this.unchanged.delete(entry);
    else this.unchanged.add(entry);
    // Scripts look for these words of WebUtil's in the log.
    const text = isDownloaded ? `Downloaded ${url} as ${path}` : `File not modified, skipping download: ${url}`;
    this.run.emit({ kind: 'log', level: 'info', text });
  }

  #entryOf(visit: Visit): UrlRecord | undefined {
    return this.copy.records.entries.get(visit.url);
  }

  /** The saved file, unless it is damaged, a failure, or this job wants its links the other way. */
  #usable(visit: Visit): SavedFile | undefined {
    const entry = this.#entryOf(visit);
    const file = entry && !this.copy.damaged.has(entry) && !this.checker.isSavedFailure(visit) ? entry.file : undefined;
    return (file?.links ?? this.#links) === this.#links &&
      isDrawnAsWanted(file, renderModeOf(this.job), this.copy.folder, this.#began)
      ? file
      : undefined;
  }
}
