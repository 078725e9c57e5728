import type { Snapshot } from '../html/snapshot.ts';
import { isNotice, NOTICE_LENGTH } from './evidence.ts';
import { findObstacle, type ObstacleContext } from './find-obstacle.ts';
import { summarizeReply } from './reply-summary.ts';

/** A slower refresh is a session time-out or a slide show, where the page itself is the content. */
const MAX_REFRESH_SECONDS = 15;

/** Where the content is, for a page that has none of its own and is only a refresh or frames. */
export function forwardTargets(snapshot: Snapshot, header?: ObstacleContext['header']): string[] {
  const { page } = summarizeReply(snapshot, header) ?? {};
  const here = page && isNotice(page) && URL.parse(snapshot.url);
  if (!here) return [];
  const otherPages = (targets: readonly string[]): URL[] =>
    targets.flatMap((target) => {
      const url = URL.parse(target, (page.base && URL.parse(page.base, here)) || here);
      if (url) url.hash = '';
      return url?.protocol.startsWith('http') && url.href !== here.href ? [url] : [];
    });
  const { target, seconds = Infinity } = page.refresh ?? {};
  // A page with more text than "We have moved" is content itself.
  const isStub = target && page.prose.length < NOTICE_LENGTH / 2;
  // A waiting room reloads itself after a wait, often with a new parameter.
  let urls = otherPages(isStub && seconds <= MAX_REFRESH_SECONDS ? [target] : []).filter(
    (url) => seconds === 0 || url.origin + url.pathname !== here.origin + here.pathname,
  );
  if (urls.length === 0 && page.lines.length <= Math.min(1, page.headings.length)) {
    // Under a heading, another site's frame is a map or a video.
    urls = otherPages(page.frames).filter((url) => page.lines.length === 0 || url.origin === here.origin);
  }
  const obstacle = urls.length > 0 && findObstacle(snapshot, { requestedUrl: snapshot.url, header });
  return obstacle && obstacle.code !== 'empty-page' ? [] : [...new Set(urls.map(({ href }) => href))];
}
