import { createTransport } from 'nodemailer';
import { mailAddressSchema } from '../../shared/delivery/mail-address.ts';
import type { Alert, Mailbox } from '../../shared/delivery/message.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { MailSettings } from '../../shared/protocol/areas/mail.ts';
import { validated } from '../../shared/stored-format.ts';
import { codeOf, messageOf, Trouble } from '../../shared/trouble.ts';
import type { TroubleCode } from '../../shared/trouble-code.ts';
import { type MailContent, mailContentOf } from './mail-message.ts';
import { findSendmail, readMailSettings } from './mail-settings.ts';
import { sendmailTransport } from './sendmail.ts';

export interface Mailer {
  send(alert: Alert, to: Mailbox): Promise<void>;
  sendTest(to: string): Promise<void>;
  close(): void;
}

interface MailRoute {
  /** For messages, so without the password. */
  readonly name: string;
  readonly user?: string;
  readonly options: object;
  readonly isSendmail?: boolean;
}

const SMTP = {
  pool: true,
  maxConnections: 1,
  maxRequeues: 0,
  connectionTimeout: LIMITS.silenceMs,
  greetingTimeout: LIMITS.silenceMs,
  socketTimeout: LIMITS.pageMs,
};
const TEST: MailContent = { subject: 'Sitewake test', text: 'Mail from Sitewake reaches you.\n' };

/** By SITEWAKE_SMTP_URL, else by the server in the settings, else by the local sendmail. */
export async function openMailer(): Promise<Mailer> {
  const settings = await readMailSettings();
  const address = process.env.SITEWAKE_SMTP_URL?.trim();
  const route = address ? routeOfUrl(address) : await routeOfSettings(settings);
  const transport = createTransport(route.options);
  const account = settings.from ?? (route.user?.includes('@') ? route.user : undefined);

  function addressOf(written: string): string {
    const address = validated(mailAddressSchema, written, written);
    // Sendmail completes a name such as `root` itself, but SMTP needs a domain.
    return route.isSendmail || address.includes('@') ? address : `${address}@localhost`;
  }

  async function post(message: MailContent, { to, from = account ?? to }: Omit<Mailbox, 'kind'>): Promise<void> {
    try {
      await transport.sendMail({
        ...message,
        to: { name: '', address: addressOf(to) },
        from: { name: 'Sitewake', address: addressOf(from) },
        headers: { 'Auto-Submitted': 'auto-generated' },
      });
    } catch (cause) {
      throw new Trouble(failureCode(cause), `Could not mail ${to} through ${route.name}: ${explain(cause)}`);
    }
  }

  return {
    async send(alert, to): Promise<void> {
      // If the sanitiser fails on the page, the alert is still sent without it.
      await post(await mailContentOf(alert).catch(() => mailContentOf({ ...alert, page: undefined })), to);
    },
    sendTest: (to) => post(TEST, { to }),
    close: () => transport.close(),
  };
}

/** Says how much of the outbox a failure holds up: this message, those to its recipient, or all mail. */
function failureCode(error: unknown): TroubleCode {
  const code = codeOf(error) ?? '';
  const { responseCode = 0 } = error as { responseCode?: number };
  if (code === 'EMESSAGE' && responseCode >= 500) return 'letter-refused';
  return /^(?:EENVELOPE|EMESSAGE|invalid)$/.test(code) ? 'recipient-refused' : 'mail-failed';
}

function explain(error: unknown): string {
  const said = messageOf(error).replace(/[.\s]*$/, '.');
  if (codeOf(error) === 'EAUTH') return `${said} Check the user name and password.`;
  if (/SSL routines.*(?:wrong version number|packet length too long)/.test(said)) {
    return 'The server does not begin with TLS. Choose STARTTLS (smtp://), or its port for TLS, which is usually 465.';
  }
  if (/^Greeting never received/.test(said))
    return `${said} If this port is for TLS, as 465 is, choose TLS (smtps://).`;
  if (!/certificate/i.test(said)) return said;
  return `${said} Trust it with NODE_EXTRA_CA_CERTS or, for a server on this computer, end SITEWAKE_SMTP_URL with ?ignoreTLS=true.`;
}

export async function withMailer(work: (mailer: Mailer) => Promise<void>): Promise<void> {
  const mailer = await openMailer();
  await work(mailer).finally(mailer.close);
}

function routeOfUrl(address: string): MailRoute {
  const url = URL.parse(address);
  if (!url?.hostname || !/^smtps?:$/.test(url.protocol)) {
    const form = 'smtp://user:password@host:587 or smtps://user:password@host:465';
    throw new Trouble(
      'bad-smtp-url',
      `SITEWAKE_SMTP_URL is not like ${form}. In the password, write / as %2F and # as %23.`,
    );
  }
  // A password is never sent unencrypted to another computer.
  const requireTLS = url.password !== '' && !/^(?:localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname);
  return { name: url.host, user: url.username.replace('%40', '@'), options: { ...SMTP, requireTLS, url: address } };
}

async function routeOfSettings({ server }: MailSettings): Promise<MailRoute> {
  if (server) {
    const { host, port, security, user, password } = server;
    const tls = { secure: security === 'tls', requireTLS: security === 'starttls', ignoreTLS: security === 'none' };
    const auth = user ? { user, pass: password } : undefined;
    return { name: `${host}:${port}`, user, options: { ...SMTP, ...tls, host, port, auth } };
  }
  const path = await findSendmail();
  if (path) return { name: path, isSendmail: true, options: sendmailTransport(path) };
  const advice = 'Name a mail server in the extension’s Settings or in SITEWAKE_SMTP_URL, or install sendmail.';
  throw new Trouble('no-mail', `Mail is not set up. ${advice}`);
}
