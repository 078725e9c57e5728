import { loginStateOf } from '../../../shared/crawl/link-meaning.ts';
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
import type { SavedFile } from '../copy/records.ts';
import type { Parts } from '../run/copy-writer.ts';

/** A check for robots has next to no links, so pages with more are spared the closer look. */
const FEW_LINKS = 5;
const STARTS_AS_PAGE = /^(?:\xef\xbb\xbf)?\s*(?:<!--.{0,2000}?-->\s*)?<(?:!doctype|[a-z])/is;

export interface Previous {
  readonly file: SavedFile;
  read(): Uint8Array;
}

/** Throws when a document is a failure in disguise. Gives what the record should say of the login it was made for. */
export async function vetDocument(
  visit: Visit,
  { snapshot, page }: CrawledDocument,
  reply: Reply,
  previous: Previous | undefined,
  parts: Parts,
): Promise<SavedFile['login']> {
  const { job, session, accept } = parts;
  const wasPage = previous && isHtmlType(previous.file.type);
  const wantsFile = page.syntax !== 'html' || (previous && !wasPage && /\.[a-z]\w+$/i.test(visit.url));
  if (wantsFile && mediaTypeOf(snapshot.contentType) === 'text/html' && STARTS_AS_PAGE.test(page.source)) {
    throw new Trouble('not-the-file', 'The server sent a web page in place of the file.');
  }
  if (page.syntax !== 'html') return session && 'user';

  const before: Snapshot | undefined = wasPage
    ? { bytes: previous.read(), contentType: mediaTypeOf(previous.file.type), url: visit.url }
    : undefined;
  const start = job.urls.length === 1 ? withoutLogin(job.urls[0] ?? '') : undefined;
  const requestedUrl = visit.hops ? (visit.named && start) || `${originOf(visit.url)}/` : visit.url;
  const circumstances = { requestedUrl, header: reply.header, previous: before };
  const looksCloser = !accept && (before || session || visit.named || page.links.length < FEW_LINKS);
  const found = looksCloser ? findObstacle(snapshot, circumstances) : undefined;

  const audience = session && loginStateOf(page);
  if (session && audience === 'member') session.witness ??= visit.url;
  else if (session) {
    const isSentHome = visit.named && audience === 'guest' && redirectsHome(requestedUrl, visit.url);
    const isWalled = found?.code === 'signed-out' || previous?.file.login === 'member' || isSentHome;
    if (isWalled || (audience === 'guest' && session.witness)) await session.doubt();
    if (isWalled && !accept)
      throw new Trouble('signed-out', found?.message ?? 'The site answered as it would to a guest.');
  }
  // A site may well have a sign-in page, but a copy that starts with one holds nothing. Scripts draw an empty page.
  const counts = before || found?.code === 'challenge' || (visit.named && found?.code !== 'empty-page');
  if (found && counts) throw new Trouble(found.code, found.message);
  const repeated = before && !accept && (await repeatedNotice(snapshot, before, parts));
  if (repeated) throw new Trouble(repeated.code, repeated.message);
  return session && (audience === 'member' ? 'member' : 'user');
}

/** A notice without a telling heading is known by this: another saved page has turned into the same text. */
async function repeatedNotice(snapshot: Snapshot, before: Snapshot, parts: Parts): Promise<Obstacle | undefined> {
  const { now, loss } = findLostContent(snapshot, { requestedUrl: snapshot.url, previous: before }) ?? {};
  if (!now || !loss?.hasShrunk || loss.added.length === 0 || totalLength(loss.added) >= NOTICE_LENGTH) return undefined;
  const other = otherPage(snapshot.url, parts);
  if (!other) return undefined;
  const reply = await parts.fetcher({ url: other, signal: parts.run.signal });
  const html = decodeIfHtml({
    bytes: await readBody(reply),
    contentType: reply.header('content-type') ?? '',
    url: other,
  });
  const isSame = reply.url !== snapshot.url && summarizePage(html).lines.join() === now.lines.join();
  return isSame ? obstacle('error-page', loss.added) : undefined;
}

/** A saved page that was not this one under another address. */
function otherPage(url: string, { copy: { records } }: Parts): string | undefined {
  const own = records.entries.get(url)?.file?.hash;
  for (const { url: other, file, to } of records.entries.values()) {
    if (file && !to && isHtmlType(file.type) && file.hash !== own && originOf(other) === originOf(url)) return other;
  }
  return undefined;
}
