import type { MethodName, ParamsOf, ResultOf } from '../../shared/protocol/method.ts';
import { send } from './call.ts';

/** Calls the host from one of the extension's pages, by way of the background. */
export async function askHost<Name extends MethodName>(method: Name, params: ParamsOf<Name>): Promise<ResultOf<Name>> {
  return (await send({ service: 'host', method: 'call', params: { method, params } })) as ResultOf<Name>;
}
