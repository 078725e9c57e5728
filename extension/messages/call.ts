import browser from 'webextension-polyfill';
import { resultOf } from './answer.ts';

/** A request to the background. Parameters and results are JSON values. */
export interface Call {
  readonly service: string;
  readonly method: string;
  readonly params: unknown;
}

export type Answer = { readonly result: unknown } | { readonly error: { code: string; message: string } };

export type Methods = Record<string, (params: never, sender: browser.Runtime.MessageSender) => unknown>;

type ParamsOf<Method> = Method extends (...args: infer Args) => unknown ? (Args extends [] ? [] : [Args[0]]) : never;

export type Remote<Service extends Methods> = {
  readonly [Name in keyof Service]: (...params: ParamsOf<Service[Name]>) => Promise<Awaited<ReturnType<Service[Name]>>>;
};

export async function send(call: Call): Promise<unknown> {
  return resultOf(await browser.runtime.sendMessage<Call, Answer>(call));
}

/** The methods that the background serves as `service`: `remote<typeof watchMethods>('watch').check({ id })`. */
export function remote<Service extends Methods>(
  service: string,
  deliver: (call: Call) => Promise<unknown> = send,
): Remote<Service> {
  return new Proxy({} as Remote<Service>, {
    get: (_target, method: string) => (params: unknown) => deliver({ service, method, params }),
  });
}
