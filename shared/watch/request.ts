import { badValue } from '../text/values.ts';
import type { Watch, WatchSecrets } from './watch.ts';

export const METHODS = ['GET', 'POST'] as const;
export type Method = (typeof METHODS)[number];

/** What an export writes in place of a body, which may hold secrets. */
export const BODY_LEFT_OUT = '(not exported)';

/** The settings of a request. A body without a method means POST. Throws for what cannot be sent. */
export function requestSettings(
  given: { readonly method?: Method; readonly body?: string } & Pick<Watch, 'rendered'>,
): Pick<Watch, 'method' | 'hasBody'> & Pick<WatchSecrets, 'body'> {
  const { body, method = body ? 'POST' : 'GET', rendered } = given;
  if (method === 'GET' && body) throw badValue('A GET has no body. Choose the method POST, or remove the body.');
  if (method === 'GET') return {};
  if (rendered) throw badValue('A page that JavaScript draws is opened in a tab, which cannot send a POST.');
  return { method, hasBody: body ? true : undefined, body: (body !== BODY_LEFT_OUT && body) || undefined };
}

/** For a body whose watch has no Content-Type header. */
export function contentTypeOf(body: string): string {
  if (/^\s*[{[]/.test(body)) return 'application/json';
  return /^\s*</.test(body) ? 'application/xml' : 'application/x-www-form-urlencoded';
}

/** Refuses a typed body that would be sent as JSON and is none. The message does not quote it. */
export function checkJsonBody({ body, headers }: WatchSecrets): void {
  if (!body || !/^application\/json\s*(?:;|$)/i.test(headers?.['content-type'] ?? contentTypeOf(body))) return;
  try {
    JSON.parse(body);
  } catch {
    throw badValue('The body is not valid JSON. Look for curly quotes, no-break spaces or a missing bracket.');
  }
}

/** Reads `Accept-Language: de`. The message does not quote it, as it may hold a token. */
export function parseHeader(text: string): [string, string] {
  const [, name, content = ''] = /^([\w-]+)\s*:\s*([\t -~]*)$/.exec(text) ?? [];
  if (!name) throw badValue('write it like Accept-Language: de.');
  return [name.toLowerCase(), content];
}
