import { withoutLogin } from '../net/address.ts';
import type { Login } from '../net/fetcher.ts';
import { loginOf } from '../net/url-login.ts';

/** `example.org/news`, for a watch that was given no name. */
export function defaultName(url: string): string {
  return url.replace(/^https?:\/\/(?:www\.)?|\/$/g, '');
}

/** Takes `user:password@` out of an address, since secrets are stored apart from the watch. */
export function splitLogin(address: URL): { url: string; login?: Login } {
  return { url: withoutLogin(address.href), login: loginOf(address) };
}

/** Without the fields that are undefined, or an empty list or object. */
export function withoutBlanks<Fields extends object>(fields: Fields): Fields {
  const kept: Partial<Fields> = {};
  for (const name in fields) {
    const value = fields[name];
    if (typeof value === 'object' ? value && Object.keys(value).length > 0 : value !== undefined) kept[name] = value;
  }
  return kept as Fields;
}
