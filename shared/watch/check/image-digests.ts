import type { Comparison } from '../../diff/compare.ts';
import type { AddressChange } from '../../diff/match/address-changes.ts';
import { type AddressUse, isIcon } from '../../diff/match/address-pairs.ts';
import type { ImageDigest } from '../../diff/noise/address-evidence.ts';
import { isDocumentAddress } from '../../diff/noise/address-identity.ts';
import { differingParts, fileOf, partsOf, pictureName } from '../../diff/noise/address-parts.ts';
import { isAddress, isOpaque } from '../../diff/noise/address-values.ts';
import { LIMITS } from '../../limits.ts';
import { isWebUrl, withoutLogin } from '../../net/address.ts';
import { readBody } from '../../net/fetcher.ts';
import { isPrivateUrl } from '../../net/private-address.ts';
import { sha256 } from '../../sha256.ts';
import { SECOND } from '../../text/duration.ts';
import type { CheckContext } from './fetch-page.ts';

const IMAGE_TIMEOUT_MS = 15 * SECOND;
const REMEMBERED_DIGESTS = 4 * LIMITS.comparedImages;

/**
 * Fetches the images whose addresses leave it in doubt whether they changed, and adds their digests to `known`. Gives
 * `known` itself when there is nothing to add.
 */
export async function digestDoubtfulImages(
  { addresses, before, after }: Comparison,
  known: readonly ImageDigest[],
  pageUrl: string,
  context: CheckContext,
): Promise<readonly ImageDigest[]> {
  const doubtful = addresses.filter(isInDoubt).slice(0, LIMITS.comparedImages);
  const wanted = new Map<string, string>();
  const want = ({ address, annotation }: AddressUse, base: string): void => {
    const url = URL.parse(annotation.target?.mark.value.trim() ?? '', base)?.href;
    if (url && !known.some((each) => each.address === address)) wanted.set(address, withoutLogin(url));
  };
  for (const change of doubtful) {
    // Where only the query differs, the old address now gives the new file, so only a remembered digest can tell.
    if (pathOf(change.before.address) !== pathOf(change.after.address)) want(change.before, before.base);
    want(change.after, after.base);
  }
  const found: ImageDigest[] = [];
  const deadline = AbortSignal.timeout(IMAGE_TIMEOUT_MS);
  const signal = context.signal ? AbortSignal.any([deadline, context.signal]) : deadline;
  for (const [address, url] of wanted) {
    // An image that cannot be fetched is judged by its address alone.
    const digest = await digestOf(url, pageUrl, context, signal).catch(() => context.signal?.throwIfAborted());
    if (digest) found.push({ address, digest });
  }
  return found.length > 0 ? [...known, ...found].slice(-REMEMBERED_DIGESTS) : known;
}

/** The path of the file itself, also behind a resizer. */
function pathOf(address: string): string {
  const { segments, parameters } = partsOf(address);
  const wrapped = [...parameters.values()].find(isAddress);
  return (wrapped ?? segments.join('/')).replace(/^\w+:\/\/[^/]*|\?.*/gs, '');
}

function isInDoubt({ before, after, verdict }: AddressChange): boolean {
  if (after.annotation.kind !== 'image' || before.text !== after.text || isDocumentAddress(after.address)) return false;
  const [older = '', newer = ''] = [before, after].map(({ address }) => pathOf(address));
  if (verdict === 'counts') {
    // Names that differ in words, such as `open.png` and `closed.png`, leave no doubt.
    const wordsOf = (path: string): string =>
      pictureName(fileOf(partsOf(path))).replace(/[a-z\d]+/gi, (word) =>
        isOpaque(word) ? '' : word.replace(/\d/g, ''),
      );
    return wordsOf(older) === wordsOf(newer) || [older, newer].some((path) => isOpaque(fileOf(partsOf(path))));
  }
  // A new hash in the path of a content picture may be a new build of the site, or a new picture.
  const isSameFormat = older.split('.').at(-1) === newer.split('.').at(-1);
  const hasNewPath = differingParts(partsOf(older), partsOf(newer), true).length > 0;
  return verdict === 'token' && isSameFormat && hasNewPath && !isIcon(after);
}

async function digestOf(
  url: string,
  pageUrl: string,
  { imageFetcher }: CheckContext,
  signal: AbortSignal,
): Promise<string | undefined> {
  const page = new URL(pageUrl);
  if (!imageFetcher || !isWebUrl(url) || (isPrivateUrl(url) && !isPrivateUrl(pageUrl))) return undefined;
  // A redirect may lead to one placeholder for all images that are gone, and so may a request without a referrer.
  const reply = await imageFetcher({ url, headers: { referer: `${page.origin}/` }, signal, mayFollow: () => false });
  if (reply.status !== 200 || !/^image\//i.test(reply.header('content-type') ?? '')) return void reply.discard();
  return (await sha256(await readBody(reply, LIMITS.comparedImageBytes))).slice(0, 32);
}
