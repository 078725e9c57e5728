import type { RegexMatch, RegexMatcher } from '../../../shared/regex/matcher.ts';
import { callOffscreen } from '../../messages/offscreen.ts';
import { type MatchRequest, workerMatcher } from '../../regex/worker-matcher.ts';

const offscreenMatcher: RegexMatcher = async ({ source, flags, resumed }, text) => {
  const request: MatchRequest = { pattern: { source, flags, resumed }, text };
  return (await callOffscreen(request)) as RegexMatch[];
};

export const backgroundMatcher: RegexMatcher = import.meta.env.MODE === 'firefox' ? workerMatcher : offscreenMatcher;
