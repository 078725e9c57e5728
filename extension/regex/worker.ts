import { findMatches } from '../../shared/regex/matcher.ts';
import { answerOf } from '../messages/answer.ts';
import type { MatchRequest } from './worker-matcher.ts';

addEventListener('message', async ({ data }: MessageEvent<MatchRequest>) => {
  postMessage('started');
  postMessage(await answerOf(() => findMatches(data.pattern, data.text)));
});
