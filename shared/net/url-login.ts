import type { Login } from './fetcher.ts';

/** Unlike decodeURIComponent, it leaves a stray `%` as it is. */
function percentDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text') ?? '';
}

/** The `user:password@` of a URL. */
export function loginOf({ username, password }: URL): Login | undefined {
  return username || password ? { user: percentDecoded(username), password: percentDecoded(password) } : undefined;
}
