import * as v from 'valibot';
import { Trouble } from '../trouble.ts';

/** `root` alone is a local user. A leading dash would be an option to sendmail. */
const ADDRESS = /^(?!-)[^\s\p{Cc}<>()[\]\\,;:@"|/]+(?:@[\p{L}\p{N}.-]+)?$/u;

export const mailAddressSchema = v.pipe(v.string(), v.regex(ADDRESS, 'That is not a mail address.'));

/** The bare addresses of `a@example.org, Bea <b@example.org>`. */
export function readMailAddresses(text: string): string[] {
  const parts = text.replace(/"[^"]*"\s*(?=<)/g, '').split(/[,;]/);
  return parts.flatMap((part) => {
    const words = (/<([^<>]*)>\s*$/.exec(part)?.[1] ?? part).split(/\s+/).filter(Boolean);
    const addresses = words.map((word) => word.replace(/^mailto:/i, ''));
    const fits = (address: string): boolean =>
      ADDRESS.test(address) && (address.includes('@') || /^[\w-]+$/.test(part.trim()));
    if (addresses.every(fits)) return addresses;
    throw new Trouble('bad-address', `"${part.trim()}" is not a mail address. Write it like name@example.org.`);
  });
}
