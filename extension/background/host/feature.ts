import type { MethodName, ParamsOf } from '../../../shared/protocol/method.ts';
import { serve } from '../core/serve.ts';
import { callHost } from './port.ts';

serve('host', {
  call: ({ method, params }: { method: MethodName; params: ParamsOf<MethodName> }) => callHost(method, params),
});
