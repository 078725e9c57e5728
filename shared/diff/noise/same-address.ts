import { getOrCreate } from '../../get-or-create.ts';
import { identityOf } from './address-identity.ts';
import { type AddressParts, differingParts, type PartDifference, partsOf } from './address-parts.ts';
import { type DifferingAddress, isPartNoise } from './address-rules.ts';
import { isAddress, kindOf } from './address-values.ts';
import { normalizeAddress } from './addresses.ts';

/** The address of one link or image in an older and a newer version of a page. */
export interface AddressPair {
  readonly before: string;
  readonly after: string;
  readonly isImage?: boolean;
  /** The page shows the image at the size of an icon. */
  readonly isIcon?: boolean;
}

/**
 * Tells for each pair whether both addresses lead to the same thing, and differ at most in tokens. Pass all pairs of a
 * page in one call, since the same change on several links is evidence. Relative addresses are resolved against `base`.
 */
export function areSameAddresses(pairs: readonly AddressPair[], base = ''): boolean[] {
  const normalized = pairs.map((pair) => ({
    ...pair,
    before: normalizeAddress(pair.before, base),
    after: normalizeAddress(pair.after, base),
  }));
  return significantParts(normalized).map((parts) => parts.length === 0);
}

/** For each pair of normalised addresses, the differing parts that are not noise. */
export function significantParts(pairs: readonly AddressPair[]): PartDifference[][] {
  const compared = pairs.map((pair) => compare(pair));
  const groups = new Map<string, Group>();
  for (const each of compared) addToGroups(each, groups);
  return compared.map((each) => each.parts.filter((part) => !isNoise(part, each, groups)));
}

/** A normalised address without the parameters that would be noise if they changed, for fingerprints. */
export function withoutTokens(address: string, isImage: boolean): string {
  if (!address.includes('?')) return address;
  const whole = partsOf(address);
  const parts = [...whole.parameters]
    .map(
      ([name, value]): PartDifference => ({
        where: 'parameter',
        name,
        before: value,
        after: value,
        kind: kindOf(value),
      }),
    )
    .filter(({ kind }) => kind !== 'plain');
  const compared = { ...identityOf(whole, parts, isImage), address: whole, isImage, parts, wrapped: new Map() };
  const noise = new Set(
    parts
      .filter((part) => isNoise(part, compared, new Map()))
      .flatMap(({ name, after }) => (name === '?' ? after : name)),
  );
  return address.replace(/\?([^#]*)/, (_, query: string) => {
    const kept = query.split('&').filter((parameter) => !noise.has(parameter.split('=', 1)[0] ?? ''));
    return kept.length > 0 ? `?${kept.join('&')}` : '';
  });
}

interface ComparedPair extends DifferingAddress {
  /** The comparisons of parameters that hold an address on both sides. */
  readonly wrapped: ReadonlyMap<PartDifference, ComparedPair>;
}

/** The different addresses in which one change was made. */
interface Group {
  readonly addresses: Set<string>;
  hasIcon: boolean;
}

const MAX_WRAPPING = 3;
/** No id is this long. Such a value is an encrypted record of the click. */
const PAYLOAD_LENGTH = 80;

function compare({ before, after, isImage = false, isIcon }: AddressPair, depth = 0): ComparedPair {
  const address = partsOf(after);
  const parts = differingParts(partsOf(before), address, isImage);
  const identity = identityOf(address, parts, isImage);
  const wrapped = new Map<PartDifference, ComparedPair>();
  for (const part of parts) {
    if (part.where !== 'parameter' || depth >= MAX_WRAPPING || !isAddress(part.before) || !isAddress(part.after))
      continue;
    wrapped.set(part, compare({ before: part.before, after: part.after, isImage, isIcon }, depth + 1));
  }
  return { ...identity, isIcon: identity.isIcon || !!isIcon, address, isImage, parts, wrapped };
}

const changeKey = ({ where, name, before, after }: PartDifference): string =>
  `${where === 'parameter' ? name : where}\n${before}\n${after}`;

const isPayload = ({ kind, after }: PartDifference): boolean => kind === 'opaque' && after.length >= PAYLOAD_LENGTH;
const pathOf = ({ address, parts }: ComparedPair): string => remainderOf({ ...address, parameters: new Map() }, parts);

function addToGroups(pair: ComparedPair, groups: Map<string, Group>): void {
  const { address, parts, wrapped, isIcon } = pair;
  const add = (key: string, member: string): void => {
    const group = getOrCreate(groups, key, (): Group => ({ addresses: new Set(), hasIcon: false }));
    group.addresses.add(member);
    group.hasIcon ||= isIcon;
  };
  const [remainder, path] = [remainderOf(address, parts), pathOf(pair)];
  for (const part of parts) {
    add(changeKey(part), remainder);
    if (part.kind !== 'opaque') continue;
    if (part.where === 'parameter') add(`name ${part.name}`, path);
    if (isPayload(part)) add(`payload ${path}`, part.after);
  }
  for (const inner of wrapped.values()) addToGroups(inner, groups);
}

function remainderOf({ origin, segments, parameters }: AddressParts, without: readonly PartDifference[]): string {
  const names = new Set(without.map(({ name }) => name));
  const path = segments.map((segment, index) => (names.has(String(index)) ? '*' : segment)).join('/');
  return `${origin}${path}?${[...parameters].filter(([name]) => !names.has(name)).join('&')}`;
}

function isNoise(part: PartDifference, pair: ComparedPair, groups: ReadonlyMap<string, Group>): boolean {
  const inner = pair.wrapped.get(part);
  if (inner) return inner.parts.every((each) => isNoise(each, inner, groups));
  const sizeOf = (key: string): number => groups.get(key)?.addresses.size ?? 0;
  return isPartNoise(part, pair, {
    count: sizeOf(changeKey(part)),
    paths: sizeOf(`name ${part.name}`),
    payloads: isPayload(part) ? sizeOf(`payload ${pathOf(pair)}`) : 0,
    hasIcon: pair.isIcon || !!groups.get(changeKey(part))?.hasIcon,
  });
}
