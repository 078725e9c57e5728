import { findMatches } from '../../shared/regex/matcher.ts';
import { toCallResult } from '../messages/call-result.ts';
import type { MatchRequest } from './worker-matcher.ts';

addEventListener('message', async ({ data }: MessageEvent<MatchRequest>) => {
  postMessage('started');
  postMessage(await toCallResult(() => findMatches(data.pattern, data.text)));
});
