import { VERSION } from '../../../../shared/identity.ts';
import { PROTOCOL_VERSION } from '../../../../shared/protocol/method.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'host.hello'> = () => ({ protocol: PROTOCOL_VERSION, version: VERSION });
