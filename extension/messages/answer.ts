import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';
import type { Answer } from './call.ts';

/** The outcome of `work` in a form that can be sent to another context, which errors cannot. */
export async function answerOf(work: () => unknown): Promise<Answer> {
  try {
    return { result: await work() };
  } catch (error) {
    return { error: { code: codeOf(error) ?? 'failed', message: messageOf(error) } };
  }
}

export function resultOf(answer: Answer): unknown {
  if ('error' in answer) throw new Trouble(answer.error.code, answer.error.message);
  return answer.result;
}
