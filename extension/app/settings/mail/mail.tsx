import './mail.css';
import type { TargetedSubmitEvent, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { readMailAddresses } from '../../../../shared/delivery/mail-address.ts';
import { type MailSettings, type MailSetup, mailSettingsSchema } from '../../../../shared/protocol/areas/mail.ts';
import { validated } from '../../../../shared/stored-format.ts';
import { messageOf, Trouble } from '../../../../shared/trouble.ts';
import { askHost } from '../../../messages/host.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Field, InputField, Select } from '../../../ui/controls/field.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { NeedsHost, WaitingForHost } from '../../../ui/needs-host.tsx';
import { Notice } from '../../../ui/notice.tsx';

const ENCRYPTIONS: Readonly<Record<string, string>> = { starttls: 'STARTTLS', tls: 'TLS', none: 'None' };
const PORTS: Readonly<Record<string, number>> = { starttls: 587, tls: 465, none: 25 };

function settingsOf(form: FormData): MailSettings {
  const text = (name: string): string => String(form.get(name) ?? '').trim();
  const security = text('security');
  const server = {
    host: text('host'),
    port: Number(text('port')) || PORTS[security],
    security,
    user: text('user') || undefined,
    password: form.get('password') || undefined,
  };
  const [from] = readMailAddresses(text('from'));
  return validated(mailSettingsSchema, { server: server.host ? server : undefined, from }, 'Not saved');
}

export function MailSection(): VNode {
  return (
    <NeedsHost what="Mail" pending={<WaitingForHost />}>
      <SavedMail />
    </NeedsHost>
  );
}

function SavedMail(): VNode {
  const setup = useLoaded([], () => askHost('mail.setup', {}));
  return setup ? <MailForm {...setup} /> : <WaitingForHost />;
}

function MailForm({ server, from, hasPassword, hasSendmail, overridden }: MailSetup): VNode {
  const [security, setSecurity] = useState<string>(server?.security ?? 'starttls');
  const [result, setResult] = useState<{ tone: 'good' | 'bad' | ''; text: string }>();

  async function submit(event: TargetedSubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget, event.submitter);
    try {
      await askHost('mail.save', settingsOf(form));
      if (!form.has('test')) return setResult({ tone: 'good', text: 'Saved.' });
      const [to] = readMailAddresses(String(form.get('to')));
      if (!to) throw new Trouble('no-address', 'Saved. For a test, say which address to send it to.');
      setResult({ tone: '', text: 'Sending…' });
      await askHost('mail.test', { to });
      setResult({ tone: 'good', text: `Saved, and a test is on its way to ${to}.` });
    } catch (error) {
      setResult({ tone: 'bad', text: messageOf(error) });
    }
  }

  return (
    <form class="stack" onSubmit={submit}>
      <p class="muted">
        For the watches that you give a mail address. The password is kept by the host on this computer, not in the
        browser.{hasSendmail && ' With no server named, mail goes through this computer’s sendmail.'}
      </p>
      {overridden && <p class="notice warn">SITEWAKE_SMTP_URL is set, and is used in place of this server.</p>}
      <div class="mail-fields">
        <InputField
          label="SMTP server"
          name="host"
          defaultValue={server?.host}
          placeholder="smtp.example.org"
          spellcheck={false}
        />
        <Field label="Encryption">
          <Select name="security" value={security} options={ENCRYPTIONS} onChange={setSecurity} />
        </Field>
        <InputField
          label="Port"
          name="port"
          type="number"
          min={1}
          max={65535}
          defaultValue={server?.port}
          placeholder={String(PORTS[security])}
        />
        <InputField label="User name" name="user" defaultValue={server?.user} autocomplete="off" spellcheck={false} />
        <InputField
          label="Password"
          name="password"
          type="password"
          autocomplete="new-password"
          placeholder={hasPassword ? 'Unchanged' : ''}
        />
        <InputField
          label="Send from"
          name="from"
          inputMode="email"
          defaultValue={from}
          placeholder="The user name"
          spellcheck={false}
        />
      </div>
      <div class="row">
        <Button label="Save" type="submit" class="primary" />
        <span class="row mail-test">
          <input name="to" inputMode="email" aria-label="Address for the test" placeholder="you@example.org" />
          <Button label="Send a test" type="submit" name="test" disabled={result?.tone === ''} />
        </span>
      </div>
      <div role="status" class="mail-result">
        <Notice {...result} />
      </div>
    </form>
  );
}
