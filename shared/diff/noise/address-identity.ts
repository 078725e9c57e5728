// What an address still says about its target once the parts that differ are left out.
import {
  type AddressParts,
  fileOf,
  type PartDifference,
  PICTURE_TYPE,
  partsOf,
  pictureName,
  withoutHash,
} from './address-parts.ts';
import { isAddress, isOpaque } from './address-values.ts';

const DOCUMENT_TYPE =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|csv|ics|epub|zip|t?gz|xz|bz2|7z|rar|exe|msi|dmg|pkg|deb|rpm|apk|iso|appimage|mp[34]|m4[av]|webm|mov|ogg|wav|m3u8)$/i;
/** Parameters that say where the reader came from or returns to, and not where the link leads. */
const WAY_BACK = /return|next|back|from|origin|ref|continue|parent|source|page_?ur|_uri|^#/i;
const SIGN_IN = /\b(?:(?:log|sign)[-_]?(?:in|on|up|out)|register|o?auth\w*|sso|servicelogin)\b/i;
/** File names that a site gives to every picture, which leaves the folder or the hash to tell them apart. */
const GENERIC_NAME =
  /^(?:[\W\d_]|x|ima?ge?|photo|pic(?:ture)?|file|upload|media|dsc|screenshot|thumb(?:nail)?|original|(?:[a-z]{2}|maxres)?default|small|medium|large|full|preview|cover|poster|avatar)*$/i;
const ICON_NAME = /(?:^|[\W_])(?:(?:fav)?icons?|logos?|sprites?)(?:[\W_]|$)|\.ico$/i;

export const NAMES_SIZE = /^(?:[whqs]|width|height|size|quality|dpr|fm|format|fit|auto|crop|resize)$/i;

export interface AddressIdentity {
  /** It leads to a download, a document or a film, or is a link to a picture. */
  readonly isDocument: boolean;
  /** Its path names a file that has a name of its own. */
  readonly isFile: boolean;
  /** Its file's name is a hash, which identifies it in any folder and on any host. */
  readonly hasUniqueName: boolean;
  readonly hasDescriptiveName: boolean;
  readonly isIcon: boolean;
  /** It wraps another address, as a redirect or a resizer does. */
  readonly wrapsTarget: boolean;
  /** An id, a slug or a sign-in page stays the same. */
  readonly namesPage: boolean;
  readonly isHomePage: boolean;
  /** One of the parameters that differ is opaque. */
  readonly hasNewToken: boolean;
}

export function isDocumentAddress(address: string): boolean {
  return DOCUMENT_TYPE.test(fileOf(partsOf(address)));
}

export function identityOf(
  address: AddressParts,
  differences: readonly PartDifference[],
  isImage: boolean,
): AddressIdentity {
  const file = fileOf(address);
  const name = pictureName(file);
  const path = address.segments.join('/');
  const differing = new Set(differences.map(({ name }) => name));
  const keptValues = [...address.parameters].flatMap(([name, value]) =>
    differing.has(name) || NAMES_SIZE.test(name) ? [] : value,
  );
  const keptSegments = address.segments.filter((_, index) => !differing.has(String(index)));
  const isPicture = PICTURE_TYPE.test(file);
  const isDocument = DOCUMENT_TYPE.test(file) || (isPicture && !isImage);
  const isId = (value: string): boolean => /^\d{4,}$/.test(value) && !/^20\d\d$/.test(value);
  return {
    isDocument,
    isFile: isDocument || isPicture,
    hasUniqueName: name.length >= 16 && (isOpaque(name) || /\d{12}/.test(name)),
    hasDescriptiveName: isPicture && !GENERIC_NAME.test(withoutHash(name)),
    isIcon: isImage && ICON_NAME.test(path),
    wrapsTarget:
      /\/https?(?::|%3A)/i.test(path) ||
      [...address.parameters].some(([name, value]) => isAddress(value) && !WAY_BACK.test(name)),
    isHomePage: path === '/',
    hasNewToken: differences.some(({ where, kind }) => where === 'parameter' && kind === 'opaque'),
    namesPage:
      SIGN_IN.test(address.origin + path) ||
      /^\w+(?:-\w+){2,}/.test(file) ||
      [...keptValues, ...keptSegments].some((value) => isId(value) || isOpaque(value)),
  };
}
