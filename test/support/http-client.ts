import { onTestFinished, vi } from 'vitest';
import { type HttpOptions, openHttpClient } from '../../native-host/http/client.ts';
import { readBody } from '../../shared/net/fetcher.ts';
import { startSite } from './servers/site.ts';

/** Names under `.test` are loopback, and no other exists. */
async function resolve(name: string) {
  if (/\.test$|^localhost$/.test(name)) return [{ address: '127.0.0.1', family: 4 }];
  throw Object.assign(new Error(name), { code: 'ENOTFOUND' });
}

/** The host's client, for the length of one test. Of the proxy variables it sees only `variables`. */
export function client(options: HttpOptions = {}, variables: Record<string, string> = {}) {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const { fetch, close } = openHttpClient({ resolve, ...options });
  onTestFinished(close);
  const text = async (url: string, request = {}) =>
    Buffer.from(await readBody(await fetch({ url, ...request }))).toString();
  return { fetch, text };
}

/** A site for the length of one test. */
export async function site(routes?: Parameters<typeof startSite>[0]) {
  const started = await startSite(routes);
  onTestFinished(started.stop);
  return started;
}

export const redirect =
  (location: string, headers = {}) =>
  (_, response) =>
    response.writeHead(302, { location, ...headers }).end();
