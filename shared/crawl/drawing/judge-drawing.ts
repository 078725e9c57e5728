import type { Link, PageLinks } from '../../links/find-links.ts';
import { isSameSite } from '../../net/address.ts';
import { replyWith } from '../../net/fetcher.ts';
import { findDrawFailure } from '../../render/judge.ts';
import { pageLinesOf, saysMore } from '../../render/main-content.ts';
import type { DrawnSnapshot } from '../../render/snapshot-page.ts';
import { PLACEHOLDER_TEXT } from '../../render/wording.ts';
import { Trouble } from '../../trouble.ts';
import { StatusTrouble } from '../retries.ts';
import type { CrawledDocument } from '../visit.ts';
import type { DrawingNeed } from './drawing-need.ts';
import { isScriptLink } from './script-traits.ts';
import { showsMore } from './static-page.ts';

/** A page as its scripts drew it, and what that took. */
export interface Drawn {
  readonly snapshot: DrawnSnapshot;
  /** The links of the snapshot without its scripts. */
  readonly page: PageLinks;
  /** It fetched data, which it cannot do from disk. */
  readonly hasFetched: boolean;
  readonly refusals: readonly string[];
}

export interface DrawingEffect {
  /** The scripts drew the content, so the file must hold the drawn page. */
  readonly drewContent: boolean;
  /** Without its scripts, the fetched page would lack something that the drawn one has. */
  readonly addsToPage: boolean;
  readonly newLinks: readonly Link[];
}

const NOT_FOUND =
  /^\W*(?:error\W*)?(?:404\b|(?:(?:this |the )?page (?:was |is )?)?not found\W*$|(?:this |the )?page (?:could not be found|does(?: not|n.t) exist))/i;
const NOTICE_LENGTH = 300;
export async function compareDrawn(
  fetched: CrawledDocument,
  drawn: Drawn,
  { sign }: DrawingNeed,
): Promise<DrawingEffect> {
  const known = new Set([fetched.snapshot.url, ...fetched.page.links.map(({ url }) => url)]);
  // What other sites add, such as adverts and a banner about cookies, is no reason to hold the drawn page.
  const isOwn = ({ url, kind }: Link): boolean => kind !== 'other' && isSameSite(url, fetched.snapshot.url);
  const added = drawn.page.links.filter((link) => !known.has(link.url) && !isScriptLink(link) && isOwn(link));
  const newLinks = added.filter(({ kind }) => kind === 'page');
  const hasMoreText = await saysMore(fetched.snapshot, drawn.snapshot);
  const looksOtherwise = showsMore(drawn.page.source, fetched.page.source);
  const isUnfinished = sign === 'shell' || sign === 'placeholder';
  // What a script writes without fetching anything, such as a "Copy" button, it writes from disk too.
  const drewContent = (hasMoreText || added.length > 0) && (isUnfinished || drawn.hasFetched);
  return { drewContent, addsToPage: hasMoreText || added.length > 0 || looksOtherwise, newLinks };
}

/** Why a page whose content its scripts must draw has none. An app answers every address, so it also tells a missing page. */
export async function failureOf(
  { snapshot, refusals }: Drawn,
  { drewContent }: DrawingEffect,
): Promise<Trouble | undefined> {
  const { requests, url } = snapshot;
  const { main } = await pageLinesOf(snapshot);
  const isNotice = main.join(' ').length <= NOTICE_LENGTH;
  const isBlank = main.every((line) => PLACEHOLDER_TEXT.test(line));
  const failed = requests?.failed ?? [];
  const name = url
    .replace(/\/?(?:\?.*)?$/s, '')
    .split('/')
    .slice(3)
    .at(-1);
  const lacksOwnData = name && failed.some((request) => request.status === 404 && request.url.includes(`/${name}`));
  const saysNotFound = main.slice(0, 3).some((line) => NOT_FOUND.test(line));
  if (isNotice && (saysNotFound || (lacksOwnData && (isBlank || requests?.answered === 0)))) return notFound(url);
  const isSuspect = failed.length > 0 || (main.length > 0 && isBlank);
  // What a page draws just after its counter's POST was refused is no notice of a failure.
  const isOnlyRefused = refusals.length > 0 && failed.every(({ status }) => status === 0);
  const report = requests && isOnlyRefused ? { ...requests, reactions: [] } : requests;
  const failure = report && isSuspect ? await findDrawFailure(snapshot, report) : undefined;
  if (!failure && (drewContent || !isBlank || failed.length + refusals.length === 0)) return undefined;
  const cause =
    failure?.message ??
    `Its scripts drew nothing${failed[0] ? `, after their request for ${failed[0].url} failed` : ''}.`;
  return new Trouble('draw-failed', refusals[0] ? `${cause} ${refusals[0]}.` : cause);
}

function notFound(url: string): Trouble {
  const trouble = new StatusTrouble({ ...replyWith(url, new Uint8Array()), status: 404 });
  return Object.assign(trouble, { message: 'The site’s scripts find no such page.' });
}
