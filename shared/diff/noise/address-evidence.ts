import * as v from 'valibot';
import { differingParts, type PartDifference, partsOf } from './address-parts.ts';
import { isAddress } from './address-values.ts';

/** The parts of an address that differed between two fetches a moment apart. */
export const volatileAddressSchema = v.object({
  /** The address with `*` for each such part, and without its other parameters: `https://a.test/go/*?seal=*`. */
  pattern: v.string(),
  /** Hashes of the places where it was seen, so that a rotating link does not silence others of the same form. */
  places: v.array(v.number()),
  /** When it is tested anew. */
  until: v.number(),
});

export const imageDigestSchema = v.object({ address: v.string(), digest: v.string() });

export type VolatileAddress = v.InferOutput<typeof volatileAddressSchema>;
export type ImageDigest = v.InferOutput<typeof imageDigestSchema>;

/** What a watch has found out about a page's addresses by fetching. */
export interface AddressEvidence {
  readonly volatileAddresses?: VolatileAddress[];
  readonly imageDigests?: ImageDigest[];
}

/** The pattern of a volatile address, from two of its normalised forms. */
export function volatilePattern(first: string, second: string): string {
  const address = partsOf(second);
  const parts = differingParts(partsOf(first), address, false);
  const has = (where: PartDifference['where'], name: string): boolean =>
    parts.some((part) => part.where === where && part.name === name);
  const path = address.segments.map((segment, index) =>
    has('folder', String(index)) || has('file', String(index)) ? '*' : segment,
  );
  const query = parts.flatMap((part) => (part.where === 'parameter' ? parameterPattern(part) : [])).join('&');
  return `${has('origin', '') ? 'any://*' : address.origin}${has('folder', 'moved') ? '/**' : path.join('/')}${query && `?${query}`}`;
}

/** Where only the query of a wrapped address differs, its path still counts. */
function parameterPattern({ name, before, after }: PartDifference): string {
  const [path] = after.split('?', 1);
  return isAddress(after) && before.split('?', 1)[0] === path ? `${name}=${path}?*` : `${name}=*`;
}

/** Whether a pattern fits a normalised address and has a `*` for this part of it. */
export function isVolatilePart(pattern: string, address: string, part: PartDifference): boolean {
  const { where, name } = part;
  const [, path = '', query = ''] = /^([^?]*)\??(.*)$/s.exec(pattern) ?? [];
  const [wanted, { origin, segments }] = [partsOf(path), partsOf(address)];
  const [anyOrigin, anyPath] = [wanted.origin === 'any://*', wanted.segments[1] === '**'];
  const fitsPath =
    wanted.segments.length === segments.length &&
    wanted.segments.every((segment, index) => segment === '*' || segment === segments[index]);
  if (!(anyOrigin || wanted.origin === origin) || !(anyPath || fitsPath)) return false;
  if (where === 'parameter')
    return query.split('&').some((each) => each === `${name}=*` || each === parameterPattern(part));
  return where === 'origin' ? anyOrigin : anyPath || wanted.segments[Number(name)] === '*';
}
