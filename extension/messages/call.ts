import browser from 'webextension-polyfill';
import { type CallResult, unwrapCallResult } from './call-result.ts';

/** A request to the background. Parameters and results are JSON values. */
export interface ServiceCall {
  readonly service: string;
  readonly method: string;
  readonly params: unknown;
}

export type ServiceMethods = Record<string, (params: never, sender: browser.Runtime.MessageSender) => unknown>;

type FirstParameter<Method> = Method extends (...args: infer Args) => unknown
  ? Args extends []
    ? []
    : [Args[0]]
  : never;

export type Remote<Service extends ServiceMethods> = {
  readonly [Name in keyof Service]: (
    ...params: FirstParameter<Service[Name]>
  ) => Promise<Awaited<ReturnType<Service[Name]>>>;
};

export async function send(call: ServiceCall): Promise<unknown> {
  return unwrapCallResult(await browser.runtime.sendMessage<ServiceCall, CallResult>(call));
}

/** The methods that the background serves as `service`: `remote<typeof watchMethods>('watch').check({ id })`. */
export function remote<Service extends ServiceMethods>(
  service: string,
  deliver: (call: ServiceCall) => Promise<unknown> = send,
): Remote<Service> {
  return new Proxy({} as Remote<Service>, {
    get: (_target, method: string) => (params: unknown) => deliver({ service, method, params }),
  });
}
