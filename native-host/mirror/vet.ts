import { audienceOf } from '../../shared/crawl/link-meaning.ts';
import { originOf } from '../../shared/crawl/scope.ts';
import type { Document, Visit } from '../../shared/crawl/visit.ts';
import type { Reply } from '../../shared/net/fetcher.ts';
import { decodePage } from '../../shared/page/decode.ts';
import { findObstacle } from '../../shared/page/obstacle.ts';
import { isHtmlType, mediaTypeOf, type Snapshot } from '../../shared/page/snapshot.ts';
import { surveyPage } from '../../shared/page/survey.ts';
import { Trouble } from '../../shared/trouble.ts';
import type { SavedFile } from './records.ts';
import type { Session } from './session.ts';

/** A check for robots has next to no links, so pages with more are spared the closer look. */
const FEW_LINKS = 5;
const STARTS_AS_PAGE = /^(?:\xef\xbb\xbf)?\s*(?:<!--.{0,2000}?-->\s*)?<(?:!doctype|[a-z])/is;

const NOTICE_LENGTH = 500;
const OUTAGE = /\bmaintenance\b|temporarily (?:unavailable|down|offline)|\bback (?:soon|shortly)/i;

export interface Previous {
  readonly file: SavedFile;
  read(): Uint8Array;
}

/** Throws when a document is a failure in disguise. Gives what the record should say of the login it was made for. */
export async function vetDocument(
  visit: Visit,
  { snapshot, page }: Document,
  reply: Reply,
  previous: Previous | undefined,
  session: Session | undefined,
): Promise<SavedFile['login']> {
  const wasPage = previous && isHtmlType(previous.file.type);
  const wantsFile = page.syntax !== 'html' || (previous && !wasPage && /\.[a-z]\w+$/i.test(visit.url));
  if (wantsFile && mediaTypeOf(snapshot.contentType) === 'text/html' && STARTS_AS_PAGE.test(page.source)) {
    throw new Trouble('not-the-file', 'The server sent a web page in place of the file.');
  }
  if (page.syntax !== 'html') return session && 'user';

  const before: Snapshot | undefined = wasPage
    ? { bytes: previous.read(), contentType: mediaTypeOf(previous.file.type), url: visit.url }
    : undefined;
  const requestedUrl = visit.hops ? `${originOf(visit.url)}/` : visit.url;
  const looksCloser = before || session || page.links.length < FEW_LINKS;
  const obstacle = looksCloser
    ? findObstacle(snapshot, { requestedUrl, header: reply.header, previous: before })
    : undefined;

  const audience = session && audienceOf(page);
  if (session && audience === 'member') session.witness ??= visit.url;
  else if (session) {
    const wasForMember = previous?.file.login === 'member';
    const isWalled = obstacle?.code === 'signed-out';
    if (isWalled || wasForMember || (audience === 'guest' && session.witness)) await session.doubt();
    if (isWalled || wasForMember) throw new Trouble('signed-out', 'The site answered as it would to a guest.');
  }
  if (before && page.links.length < FEW_LINKS && isOutageNotice(snapshot) && !isOutageNotice(before)) {
    throw new Trouble('error-page', 'The site shows a notice of an outage in place of the page.');
  }
  // A page that its scripts draw has always looked empty, and a login page has always asked for a login.
  const isNew = obstacle && before && findObstacle(before, { requestedUrl })?.code !== obstacle.code;
  if (obstacle && (isNew || obstacle.code === 'challenge')) throw new Trouble(obstacle.code, obstacle.message);
  return session && (audience === 'member' ? 'member' : 'user');
}

function isOutageNotice({ bytes, contentType }: Snapshot): boolean {
  const { text, title } = surveyPage(decodePage(bytes, contentType).text) ?? { text: '', title: '' };
  return text.length < NOTICE_LENGTH && OUTAGE.test(`${title}\n${text}`);
}
