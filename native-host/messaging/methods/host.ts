import { VERSION } from '../../../shared/identity.ts';
import { PROTOCOL_VERSION } from '../../../shared/protocol/method.ts';
import type { AreaHandlers } from '../handler.ts';

export const handlers: AreaHandlers<'host'> = {
  'host.hello': () => ({ protocol: PROTOCOL_VERSION, version: VERSION }),
  'host.command': async () => (await import('../../install/typed-command.ts')).typedCommand(),
};
