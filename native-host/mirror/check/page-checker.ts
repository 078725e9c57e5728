import { join } from 'node:path';
import { loginStateOf } from '../../../shared/crawl/filters/link-meaning.ts';
import { originOf } from '../../../shared/crawl/scope.ts';
import type { CrawledDocument, Visit } from '../../../shared/crawl/visit.ts';
import { isHtmlType, mediaTypeOf, type Snapshot } from '../../../shared/html/snapshot.ts';
import { withoutLogin } from '../../../shared/net/address.ts';
import { type Reply, readBody } from '../../../shared/net/fetcher.ts';
import { NOTICE_LENGTH } from '../../../shared/obstacles/evidence.ts';
import { findLostContent, findObstacle, type Obstacle, obstacle } from '../../../shared/obstacles/find-obstacle.ts';
import { redirectsHome, totalLength } from '../../../shared/obstacles/lost-content.ts';
import { summarizePage } from '../../../shared/obstacles/page-summary.ts';
import { decodeIfHtml } from '../../../shared/obstacles/reply-summary.ts';
import { Trouble } from '../../../shared/trouble.ts';
import type { CopyFolder, FileContent } from '../copy/copy-folder.ts';
import type { SavedFile } from '../copy/records.ts';
import type { SignInMonitor } from './sign-in-monitor.ts';
import { refuseTruncated } from './truncation.ts';

/** A check for robots has next to no links, so a new page with more is not searched for one. */
const FEW_LINKS = 5;
const STARTS_AS_PAGE = /^(?:\xef\xbb\xbf)?\s*(?:<!--.{0,2000}?-->\s*)?<(?:!doctype|[a-z])/is;

export interface PageCheckOptions {
  readonly starts: readonly string[];
  /** Pages are saved although they look like failures. */
  readonly accept: boolean;
  /** Present when the crawl has cookies. */
  readonly signIn?: SignInMonitor;
}

/** Refuses replies that are failures under status 200, so that they never enter the copy. */
export class PageChecker {
  constructor(
    private readonly copy: CopyFolder,
    private readonly fetch: (url: string) => Promise<Reply>,
    private readonly options: PageCheckOptions,
  ) {}

  /** The first release saved a start page even if it was a sign-in form. Such a file is no proof that all is well. */
  isSavedFailure(visit: Visit): boolean {
    const saved = visit.named && !this.copy.records.entries.get(visit.url)?.file?.checked && this.#savedPage(visit);
    const found = saved && findObstacle(saved, { requestedUrl: this.#requestedUrl(visit) });
    return !!found && found.code !== 'empty-page';
  }

  /** Throws for a failure. Otherwise gives the `login` field of the file's record. `digest` is the document's hash. */
  async checkDocument(
    visit: Visit,
    { snapshot, page }: CrawledDocument,
    reply: Reply,
    digest: string,
  ): Promise<SavedFile['login']> {
    const { signIn, accept } = this.options;
    const file = this.isSavedFailure(visit) ? undefined : this.copy.records.entries.get(visit.url)?.file;
    if (file?.hash === digest) return file.login;
    const wantsFile = page.syntax !== 'html' || (file && !isHtmlType(file.type) && /\.[a-z]\w+$/i.test(visit.url));
    if (wantsFile && mediaTypeOf(snapshot.contentType) === 'text/html' && STARTS_AS_PAGE.test(page.source)) {
      throw new Trouble('not-the-file', 'The server sent a web page in place of the file.');
    }
    if (page.syntax !== 'html') return this.loginOfFiles;

    const previous = file && this.#savedPage(visit);
    const requestedUrl = this.#requestedUrl(visit);
    const mayBeFailure = !accept && (previous || signIn || visit.named || page.links.length < FEW_LINKS);
    const found = mayBeFailure ? findObstacle(snapshot, { requestedUrl, header: reply.header, previous }) : undefined;

    const loginState = signIn && loginStateOf(page);
    if (loginState === 'member') signIn?.noteMemberPage(visit.url);
    else if (signIn) {
      const isSentHome = visit.named && loginState === 'guest' && redirectsHome(requestedUrl, visit.url);
      const isSignedOut = found?.code === 'signed-out' || file?.login === 'member' || isSentHome;
      if (isSignedOut || (loginState === 'guest' && signIn.hasMemberPage)) await signIn.verify();
      if (isSignedOut && !accept)
        throw new Trouble('signed-out', found?.message ?? 'The site answered as it would to a guest.');
    }
    // A site may well have a sign-in page, but a copy that starts with one holds nothing. Scripts draw an empty page.
    const counts = previous || found?.code === 'challenge' || (visit.named && found?.code !== 'empty-page');
    const failure = (counts && found) || (previous && !accept && (await this.#repeatedNotice(snapshot, previous)));
    if (failure) throw new Trouble(failure.code, failure.message);
    return loginState === 'member' ? 'member' : this.loginOfFiles;
  }

  /** The `login` field for a file that does not show whom it was made for. */
  get loginOfFiles(): SavedFile['login'] {
    return this.options.signIn && 'user';
  }

  /** Throws when changed content seems to have ended half way. */
  checkComplete(visit: Visit, content: FileContent, reply: Reply, digest: string | undefined): void {
    const { file, path } = this.copy.records.entries.get(visit.url) ?? {};
    if (!file || !path || file.hash === digest || this.options.accept) return;
    refuseTruncated(reply, content, join(this.copy.folder, path));
  }

  #savedPage({ url }: Visit): Snapshot | undefined {
    const { file, path } = this.copy.records.entries.get(url) ?? {};
    if (!file || !path || !isHtmlType(file.type)) return undefined;
    return { bytes: this.copy.read(path), contentType: mediaTypeOf(file.type), url };
  }

  /** The address before redirects, as far as it is known. */
  #requestedUrl({ url, hops, named }: Visit): string {
    const [start, second] = this.options.starts;
    if (!hops) return url;
    return named && start && !second ? withoutLogin(start) : `${originOf(url)}/`;
  }

  /** Finds an outage notice that has no typical words: another saved page has turned into the same text. */
  async #repeatedNotice(snapshot: Snapshot, previous: Snapshot): Promise<Obstacle | undefined> {
    const { now, loss } = findLostContent(snapshot, { requestedUrl: snapshot.url, previous }) ?? {};
    if (!now || !loss?.hasShrunk || loss.added.length === 0 || totalLength(loss.added) >= NOTICE_LENGTH) return;
    const url = this.#otherSavedPage(snapshot.url);
    if (!url) return undefined;
    const reply = await this.fetch(url);
    const html = decodeIfHtml({ bytes: await readBody(reply), contentType: reply.header('content-type') ?? '', url });
    const isSame = reply.url !== snapshot.url && summarizePage(html).lines.join() === now.lines.join();
    return isSame ? obstacle('error-page', loss.added) : undefined;
  }

  #otherSavedPage(url: string): string | undefined {
    const { entries } = this.copy.records;
    const own = entries.get(url)?.file?.hash;
    for (const { url: other, file, to } of entries.values()) {
      if (file && !to && isHtmlType(file.type) && file.hash !== own && originOf(other) === originOf(url)) return other;
    }
    return undefined;
  }
}
