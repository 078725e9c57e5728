import type { Rules } from '../../../shared/diff/rules.ts';
import { cameAndWent, type Passing } from '../../../shared/watch/came-and-went.ts';
import { answerOf } from '../../messages/answer.ts';
import { stepsThrough } from '../../storage/watch/steps.ts';

export interface Span {
  readonly id: string;
  /** Of the versions compared and all between them. */
  readonly times: readonly number[];
  readonly rules: Rules;
}

async function passingIn({ id, times, rules }: Span): Promise<Passing[]> {
  // Additions that went again are among the additions.
  const steps = await stepsThrough(id, times, { ...rules, additionsOnly: false });
  return cameAndWent(steps).filter(({ was }) => was === 'there' || !rules.additionsOnly);
}

addEventListener('message', async ({ data }: MessageEvent<Span>) => postMessage(await answerOf(() => passingIn(data))));
