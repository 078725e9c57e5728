import { percentDecoded } from './address.ts';
import type { Login } from './fetcher.ts';

/** The `user:password@` of a URL. */
export function loginOf({ username, password }: URL): Login | undefined {
  return username || password ? { user: percentDecoded(username), password: percentDecoded(password) } : undefined;
}
