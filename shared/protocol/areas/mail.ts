import * as v from 'valibot';
import { mailAddressSchema } from '../../delivery/mail-address.ts';
import { alertSchema, mailboxSchema } from '../../delivery/message.ts';
import { resultType } from '../message.ts';

export const mailSettingsSchema = v.object({
  /** Without one, mail goes through the local sendmail. */
  server: v.optional(
    v.object({
      host: v.pipe(v.string(), v.regex(/^[\w.:-]+$/, 'Give the name alone, like smtp.example.org.')),
      port: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65535)),
      security: v.picklist(['starttls', 'tls', 'none']),
      user: v.optional(v.string()),
      password: v.optional(v.string()),
    }),
  ),
  from: v.optional(mailAddressSchema),
});

export type MailSettings = v.InferOutput<typeof mailSettingsSchema>;

/** The settings without the password, which never leaves the host. */
export interface MailSetup extends MailSettings {
  readonly hasPassword: boolean;
  readonly hasSendmail: boolean;
  /** SITEWAKE_SMTP_URL is set, and wins. */
  readonly overridden: boolean;
}

export const methods = {
  'mail.setup': { params: v.object({}), result: resultType<MailSetup>() },
  /** Without a password it keeps the stored one, as long as the server and user stay the same. */
  'mail.save': { params: mailSettingsSchema, result: resultType() },
  'mail.test': { params: v.object({ to: mailAddressSchema }), result: resultType() },
  'mail.send': { params: v.object({ alert: alertSchema, to: mailboxSchema }), result: resultType() },
};
