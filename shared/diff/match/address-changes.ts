import { getOrCreate } from '../../get-or-create.ts';
import type { Change } from '../change.ts';
import { type AddressEvidence, isVolatilePart } from '../noise/address-evidence.ts';
import { significantParts } from '../noise/same-address.ts';
import type { PageContent } from '../read/content.ts';
import { withAddresses } from '../read/with-addresses.ts';
import { type AddressUse, isIcon, pairAddresses, placeOf } from './address-pairs.ts';

/** A link or an image whose address differs between two versions. */
export interface AddressChange {
  readonly before: AddressUse;
  readonly after: AddressUse;
  /** `token` was judged by the look of the addresses, `volatile` by a second fetch and `same-bytes` by the images. */
  readonly verdict: 'counts' | 'token' | 'volatile' | 'same-bytes';
}

export function findAddressChanges(before: PageContent, after: PageContent): AddressChange[] {
  const { volatileAddresses = [], imageDigests = [] }: AddressEvidence = after.rules.evidence ?? {};
  const digests = new Map(imageDigests.map(({ address, digest }) => [address, digest]));
  const patternsAt = new Map<number, string[]>();
  for (const { pattern, places } of volatileAddresses)
    for (const place of places) getOrCreate(patternsAt, place, () => []).push(pattern);

  const pairs = pairAddresses(before.passages, after.passages);
  const significant = significantParts(
    pairs.map(([older, newer]) => ({
      before: older.address,
      after: newer.address,
      isImage: newer.annotation.kind === 'image',
      isIcon: isIcon(older) || isIcon(newer),
    })),
  );
  return pairs.map(([older, newer], index): AddressChange => {
    const parts = significant[index] ?? [];
    const patterns = (patternsAt.size > 0 && (patternsAt.get(placeOf(newer)) ?? patternsAt.get(placeOf(older)))) || [];
    const isVolatile =
      patterns.length > 0 && parts.every((part) => patterns.some((each) => isVolatilePart(each, newer.address, part)));
    const [one, other] = [digests.get(older.address), digests.get(newer.address)];
    const byLook = parts.length > 0 ? 'counts' : 'token';
    const verdict = isVolatile ? 'volatile' : one && other ? (one === other ? 'same-bytes' : 'counts') : byLook;
    return { before: older, after: newer, verdict };
  });
}

/** Both versions with one spelling for addresses that are the same, so that their passages match. */
export function withoutMinorAddresses<Content extends PageContent>(
  before: Content,
  after: Content,
  changes: readonly AddressChange[],
): [Content, Content] {
  // A union-find, since an address that was used twice may have become two different ones.
  const parents = new Map<string, string>();
  function rootOf(address: string): string {
    let root = address;
    for (let next = parents.get(root); next !== undefined; next = parents.get(root)) {
      parents.set(root, parents.get(next) ?? next);
      root = next;
    }
    return root;
  }
  for (const change of changes) {
    const [one, other] = [rootOf(change.before.address), rootOf(change.after.address)];
    if (change.verdict !== 'counts' && one !== other) parents.set(one, other);
  }
  return parents.size > 0 ? [withAddresses(before, rootOf), withAddresses(after, rootOf)] : [before, after];
}

export function minorAddressChanges(changes: readonly AddressChange[]): Change[] {
  const describe = ({ text, annotation }: AddressUse): string =>
    `${annotation.kind === 'link' ? text : ''} [${annotation.label}]`.trim();
  return changes
    .filter(({ verdict }) => verdict !== 'counts')
    .map(({ before, after }) => ({ kind: 'changed', before: describe(before), after: describe(after) }));
}
