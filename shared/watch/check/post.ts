import { asksForBasicLogin, type Fetcher, type PageRequest } from '../../net/fetcher.ts';
import { Trouble } from '../../trouble.ts';
import { contentTypeOf } from '../request.ts';

/** The POST of a watch, ready to be sent once. */
export async function preparePost(
  request: PageRequest,
  { hasBody, body }: { readonly hasBody?: boolean; readonly body?: string },
  fetcher: Fetcher,
): Promise<PageRequest> {
  if (hasBody && !body) {
    const cause = 'Exports and backups leave it out, and it does not follow the watch to another site.';
    throw new Trouble('no-body', `The body of this watch’s POST is missing. ${cause} Enter it again.`);
  }
  const headers = { ...(body && { 'content-type': contentTypeOf(body) }), ...request.headers };
  const post: PageRequest = { ...request, method: 'POST', headers, body };
  const { login } = request;
  if (!login?.inherited) return post;
  // A default login waits for the site's challenge. A GET asks for that, so that the POST need not be repeated.
  const reply = await fetcher({ ...request, login: undefined, mayFollow: () => false });
  reply.discard();
  const isChallenge = asksForBasicLogin(reply.status, reply.header('www-authenticate'));
  const isOwn = new URL(reply.url).origin === new URL(request.url).origin;
  return { ...post, login: isChallenge && isOwn ? { ...login, inherited: false } : undefined };
}
