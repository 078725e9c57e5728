import { withoutLogin } from '../net/address.ts';

/** A link from a bookmark file or a list. What the file does not give is empty. */
export interface SavedLink {
  readonly url: string;
  readonly title: string;
  readonly note: string;
  /** The innermost bookmark folder. */
  readonly folder: string;
}

/** The address in its normal form and without a password, if it is of a kind that is safe to offer as a link. */
export function linkAddress(text: string): string | undefined {
  const url = URL.parse(text);
  return url && /^(https?|ftps?|mailto|tel):$/.test(url.protocol) ? withoutLogin(url.href) : undefined;
}
