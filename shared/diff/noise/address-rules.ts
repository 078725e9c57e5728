// Whether one differing part of an address is noise. It is when it looks generated, and the address keeps its identity
// without it or other links of the page changed in the same way.
import { siteNameOf } from '../../net/address.ts';
import { type AddressIdentity, NAMES_SIZE } from './address-identity.ts';
import { type AddressParts, type PartDifference, withoutHash } from './address-parts.ts';
import { holdsTimestamp, isTimestamp, kindOf } from './address-values.ts';

/** A first guess by name, which makes a change count that the evidence alone would let pass. */
const NAMES_CONTENT =
  /^#?(?:(?:doc(?:ument)?|file|video|item|product|article|post|event|job|form|folder|media|asset|attachment|invite|image|img|photo|(?:play)?list|episode|version)[_-]?(?:id|key)?|id|d|xt|src|pwd|password|variant|sku|asin|coupon|commit|q|query)$/i;
const MAY_NAME_CONTENT = /^#?(?:v|ver|rev(?:ision)?|hash|sha\d*|key|ref|code|p|build|[gu]uid)$/i;
const NAMES_VERSION = /^(?:\?|v|ver|version|rev(?:ision)?|hash|sha\d*|updated\w*|modified)$/i;
/** The opposite guess, for a token that is all that a lone link has. */
const NAMES_VISIT = /^_|visit|device|anon|distinct|correlat|trace|^(?:cb|qid|rnd|rand(?:om)?)$/i;
const SIZE_VALUE = /^(?:[\d.,x]{2,9})?$|^(?:jpe?g|png|webp|avif|auto|format|crop|cover|max)/;

/** The newer of two addresses, with what differs from the older. */
export interface DifferingAddress extends AddressIdentity {
  readonly address: AddressParts;
  readonly isImage: boolean;
  readonly parts: readonly PartDifference[];
}

/** What the other links and images of the page say about one differing part. */
interface SharedChange {
  /** How many different addresses have the very same change. */
  readonly count: number;
  /** On how many different paths a parameter of this name got a new token. */
  readonly paths: number;
  /** How many links to this path got a new value that is too long for an id. */
  readonly payloads: number;
  /** An icon has it too. Icons are part of a site's design, so the change comes from a release. */
  readonly hasIcon: boolean;
}

export function isPartNoise(part: PartDifference, pair: DifferingAddress, shared: SharedChange): boolean {
  if (shared.payloads > 1 && !pair.isImage && !pair.isDocument && !NAMES_CONTENT.test(part.name)) return true;
  if (part.where === 'origin') return isOriginNoise(part, pair, shared);
  // Films and sounds are marked as images, but are judged as documents.
  const isPicture = pair.isImage && !pair.isDocument;
  if (part.where !== 'parameter') return (isPicture ? isImagePathNoise : isLinkPathNoise)(part, pair, shared);
  const namesPicture = isPicture && (pair.isFile || pair.wrapsTarget || pair.hasUniqueName);
  return (namesPicture ? isImageParameterNoise : isLinkParameterNoise)(part, pair, shared);
}

function isOriginNoise({ before, after }: PartDifference, pair: DifferingAddress, shared: SharedChange): boolean {
  const [older = [], newer = []] = [before, after].map((origin) => origin.replace(/^.*\//, '').split('.'));
  const isSameSite = siteNameOf(older.join('.')) === siteNameOf(newer.join('.'));
  const isNumbered =
    isSameSite && /[a-z]/.test(newer.at(-1) ?? '') && /\d/.test(older[0] ?? '') && /\d/.test(newer[0] ?? '');
  if (!pair.isImage) return isNumbered && pair.isDocument && kindOf(newer[0] ?? '') === 'plain' && !/\d{4}/.test(after);
  return pair.hasUniqueName || shared.count > 1 || isNumbered || (isSameSite && pair.hasDescriptiveName);
}

function isLinkPathNoise({ where, name, kind }: PartDifference, pair: DifferingAddress, shared: SharedChange): boolean {
  if (kind !== 'opaque') return false;
  if (pair.wrapsTarget) return true;
  // A session in the path is on many links. A document's id may be on a few, to view, print and share it.
  const isId = NAMES_CONTENT.test(pair.address.segments[Number(name) - 1]?.replace(/s$/, '') ?? '');
  return where === 'folder' && !pair.isDocument && !isId && shared.count >= 3;
}

function isImagePathNoise(part: PartDifference, pair: DifferingAddress, shared: SharedChange): boolean {
  const { where, name, before, after, kind } = part;
  if (where === 'file') {
    if (pair.wrapsTarget && kind === 'opaque') return true;
    // One hash may look like a word by chance.
    const stem = [before, after].map(withoutHash).sort((a, b) => a.length - b.length)[0] ?? '';
    const hasStem = (file: string): boolean =>
      file.startsWith(stem) && /^(?:[._-][a-z\d]{6,})?$/i.test(file.slice(stem.length));
    const isHashed = withoutHash(before) !== before || withoutHash(after) !== after;
    return isHashed && hasStem(before) && hasStem(after) && (pair.hasDescriptiveName || pair.isIcon);
  }
  if (pair.hasUniqueName) return true;
  if (kind === 'opaque') return pair.hasDescriptiveName || pair.wrapsTarget || shared.hasIcon || shared.count >= 3;
  if (kind !== 'plain') return shared.hasIcon;
  return (
    shared.count > 1 &&
    (name === 'moved' ? shared.hasIcon || !/\d/.test(before + after) : shared.hasIcon && /\d{3}/.test(after))
  );
}

function isImageParameterNoise(part: PartDifference, pair: DifferingAddress, shared: SharedChange): boolean {
  const { name, before, after, kind } = part;
  if (name === 'dpr' || (NAMES_SIZE.test(name) && SIZE_VALUE.test(after))) return true;
  const isGenerated = isToken(part) || isTimestamp(after || before) || shared.count > 1;
  if (name === 'id' && pair.hasDescriptiveName) return isToken(part);
  if (NAMES_VERSION.test(name)) return isGenerated || shared.hasIcon || before === '' || after === '';
  return !NAMES_CONTENT.test(name) && (isGenerated || isExpiry(part, pair) || kind === 'number' || pair.hasUniqueName);
}

function isLinkParameterNoise(part: PartDifference, pair: DifferingAddress, shared: SharedChange): boolean {
  const { name, before, after, kind } = part;
  if (NAMES_CONTENT.test(name)) return name === 'id' && kind === 'opaque' && pair.wrapsTarget;
  const comesOrGoes = before === '' || after === '';
  // A fragment may be a script's route, or the anchor of a section.
  if (name === '#' && (comesOrGoes || (before + after).includes('/'))) return false;
  const isOnSeveralPages = shared.count > 1 && !pair.isDocument;
  if (comesOrGoes) return isToken(part) || isExpiry(part, pair) || isOnSeveralPages;
  if (NAMES_VISIT.test(name) && (isToken(part) || /^\d{4,}$/.test(after)) && !/^_id$/.test(name)) return true;
  if (pair.isImage && isTimestamp(after)) return true;
  if (kind === 'plain' || kind === 'version') return false;
  if (pair.isDocument && NAMES_VERSION.test(name)) return isToken(part) && shared.count > 1;
  if (MAY_NAME_CONTENT.test(name)) return isToken(part) && (pair.wrapsTarget || shared.count >= 3);
  const keepsIdentity = pair.isFile || pair.wrapsTarget || pair.namesPage;
  // A home page needs no parameter to name it, though a site may serve everything from `/?p=`.
  const isBesideHomePage = pair.isHomePage && name.length > 3;
  if (kind === 'opaque')
    return keepsIdentity || isBesideHomePage || shared.count > 1 || shared.paths > 1 || holdsTimestamp(after);
  // A lone time in whole seconds may select an archived version.
  if (kind === 'clock')
    return keepsIdentity || shared.count > 1 || pair.address.parameters.size > 1 || !/^\d{10}$/.test(after);
  return (keepsIdentity && isExpiry(part, pair)) || isOnSeveralPages;
}

function isToken({ kind }: PartDifference): boolean {
  return kind === 'opaque' || kind === 'clock';
}

/** A signature covers an expiry, so a date or a number that changes along with a token belongs to it. */
function isExpiry({ kind }: PartDifference, { hasNewToken }: DifferingAddress): boolean {
  return hasNewToken && (kind === 'date' || kind === 'number');
}
