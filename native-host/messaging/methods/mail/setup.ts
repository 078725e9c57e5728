import { findSendmail, readMailSettings } from '../../../notify/mail-settings.ts';
import type { Handler } from '../../handler.ts';

export const handle: Handler<'mail.setup'> = async () => {
  const { server, from } = await readMailSettings();
  return {
    server: server && { ...server, password: undefined },
    from,
    hasPassword: Boolean(server?.password),
    hasSendmail: (await findSendmail()) !== null,
    overridden: Boolean(process.env.SITEWAKE_SMTP_URL),
  };
};
