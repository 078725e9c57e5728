import { asksForBasicLogin, type Fetcher, type PageRequest, type Reply } from '../net/fetcher.ts';
import { codeOf } from '../trouble.ts';
import type { BrowserDriver } from './driver.ts';
import { type Renderer, renderPage } from './render-page.ts';

/**
 * Draws pages with `driver`. An inherited login is sent only to a site that asks `fetcher` for one. With `showsDialogs`,
 * no page that asks for a password is opened, since the browser's dialog for it would wait for ever.
 */
export function rendererWith(driver: BrowserDriver, fetcher: Fetcher, { showsDialogs = false } = {}): Renderer {
  async function challengeTo(request: PageRequest): Promise<Reply | undefined> {
    const reply = await fetcher(request).catch((error) => {
      // A browser may get through where a fetch does not.
      if (codeOf(error) === 'no-access') throw error;
    });
    if (reply?.status === 401 && reply.header('www-authenticate')) return reply;
    reply?.discard();
    return undefined;
  }

  return async (request, steps) => {
    const refusal = showsDialogs && (await challengeTo(request));
    if (refusal) return refusal;
    if (!request.login?.inherited) return renderPage(driver, request, steps);
    const anonymous = { ...request, login: undefined };
    const challenge = await challengeTo(anonymous);
    challenge?.discard();
    const isAsked = challenge && asksForBasicLogin(challenge.status, challenge.header('www-authenticate'));
    return renderPage(driver, isAsked ? request : anonymous, steps);
  };
}
