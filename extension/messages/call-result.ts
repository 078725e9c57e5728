import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';
import type { TroubleCode } from '../../shared/trouble-code.ts';

export type CallResult = { readonly result: unknown } | { readonly error: { code: TroubleCode; message: string } };

/** The outcome of `work` in a form that can be sent to another context, which errors cannot. */
export async function toCallResult(work: () => unknown): Promise<CallResult> {
  try {
    return { result: await work() };
  } catch (error) {
    return { error: { code: codeOf(error) ?? 'failed', message: messageOf(error) } };
  }
}

export function unwrapCallResult(answer: CallResult): unknown {
  if ('error' in answer) throw new Trouble(answer.error.code, answer.error.message);
  return answer.result;
}
