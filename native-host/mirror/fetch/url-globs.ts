import { unescape as percentDecode } from 'node:querystring';
import { originOf } from '../../../shared/crawl/scope.ts';
import { globMatcher } from '../../../shared/text/glob.ts';

/**
 * In any letter case, a glob may match the path, the path with its query, or either after the host:
 * `*.zip`, `/private`, `*?sort=*`, `ads.example.org`, `https://example.org/docs/old`.
 */
export function urlMatcher(globs: readonly string[]): (url: string) => boolean {
  const matches = globMatcher(globs.flatMap(meaningsOf), { ignoreCase: true });
  return (url) => {
    const origin = originOf(url);
    const [path = '', query] = url
      .slice(origin.length + 1)
      .split('?', 2)
      .map((part) => percentDecode(part));
    const paths = query === undefined ? [path] : [path, `${path}?${query.replaceAll('/', '_')}`];
    const host = origin.replace(/^.*\/\//, '');
    return paths.some((each) => matches(each) || matches(`${host}/${each}`));
  };
}

/** People write `*` for any folders, and `drafts/*` for that folder wherever it lies. */
function meaningsOf(typed: string): string[] {
  const glob = typed.replace(/^https?:\/\//i, '').replaceAll('\\', '/');
  return glob.startsWith('/') || !glob.includes('/') ? [glob] : [glob, `**/${glob.replace(/^\*+\//, '')}`];
}
