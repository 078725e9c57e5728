import { findSendmail, readMailSettings, saveMailSettings } from '../../notify/mail-settings.ts';
import type { AreaHandlers } from '../handler.ts';

export const handlers: AreaHandlers<'mail'> = {
  'mail.setup': async () => {
    const { server, from } = await readMailSettings();
    return {
      server: server && { ...server, password: undefined },
      from,
      hasPassword: Boolean(server?.password),
      hasSendmail: (await findSendmail()) !== null,
      overridden: Boolean(process.env.SITEWAKE_SMTP_URL),
    };
  },
  'mail.save': saveMailSettings,
  'mail.test': async ({ to }) => (await import('../../notify/mailer.ts')).withMailer((mailer) => mailer.sendTest(to)),
  'mail.send': async ({ alert, to }) =>
    (await import('../../notify/mailer.ts')).withMailer((mailer) => mailer.send(alert, to)),
};
