import type { VNode } from 'preact';
import {
  formatServerUrl,
  isScpAddress,
  parseServerAddress,
  withDefaultScheme,
} from '../../../../shared/job/server-address.ts';
import type { SyncJobInput, SyncServer } from '../../../../shared/job/sync-job.ts';
import { Checkbox, InputField } from '../../../ui/controls/field.tsx';
import type { Form } from '../../../ui/hooks/use-form.ts';
import { LoginFields } from '../form-parts.tsx';

/** What the sync form holds about the server. */
interface ServerValues {
  address: string;
  user: string;
  password: string;
  plain: boolean;
  charset: string;
  pin: string;
}

type ServerForm = Pick<Form<ServerValues>, 'values' | 'bind' | 'bindCheckbox'>;

export function serverValuesOf(job?: { server: SyncServer; remote: string }): ServerValues {
  const ftp = job?.server.protocol === 'sftp' ? undefined : job?.server;
  return {
    address: job ? formatServerUrl({ ...job.server, user: undefined }, job.remote) : '',
    user: job?.server.user ?? '',
    password: '',
    plain: ftp?.tls === 'off',
    charset: ftp?.charset ?? '',
    pin: job?.server.pin ?? '',
  };
}

/** The server and its folder, with the settings of `before` that the form does not show. */
export function serverOfValues(values: ServerValues, before?: SyncServer): Pick<SyncJobInput, 'server' | 'remote'> {
  const { server, path } = parseServerAddress(withDefaultScheme(values.address));
  const { attempts, retryDelayMs, listTimeoutMs, timeoutMs } = before ?? server;
  const typed = {
    ...{ attempts, retryDelayMs, listTimeoutMs, timeoutMs },
    user: values.user.trim() || server.user,
    password: values.password || server.password,
    pin: values.pin.trim() || undefined,
  };
  if (server.protocol === 'sftp') return { server: { ...server, ...typed }, remote: path };
  const tls = values.plain && server.tls === 'auto' ? 'off' : server.tls;
  return { server: { ...server, ...typed, tls, charset: values.charset.trim() || undefined }, remote: path };
}

function isSftp({ address }: ServerValues): boolean {
  return /^\s*sftp:/i.test(address) || isScpAddress(address);
}

export function ServerFields({
  values,
  bind,
  hasPassword,
}: Omit<ServerForm, 'bindCheckbox'> & { hasPassword?: boolean }): VNode {
  return (
    <>
      <InputField
        label="Server and its folder"
        hint={
          isSftp(values) ? 'To log in with your SSH key, leave the password empty and test the connection.' : undefined
        }
        required
        spellcheck={false}
        placeholder="sftp://example.org/public_html, or ftp://…"
        name="address"
        {...bind('address')}
      />
      <LoginFields bind={bind} hasPassword={hasPassword} nobody={isSftp(values) ? 'As for ssh' : 'anonymous'} />
    </>
  );
}

/** The settings under "More options" that depend on the protocol. */
export function ServerOptionFields({ values, bind, bindCheckbox }: ServerForm): VNode {
  if (isSftp(values)) {
    return (
      <InputField
        label="Host key to trust"
        hint="Its SHA256: fingerprint. Not needed for a server that ssh knows on this computer."
        spellcheck={false}
        {...bind('pin')}
      />
    );
  }
  return (
    <>
      <div class="job-pair">
        <InputField
          label="Certificate to trust"
          hint="The SHA-256 fingerprint of a self-signed one."
          spellcheck={false}
          {...bind('pin')}
        />
        <InputField
          label="Charset of the server’s file names"
          spellcheck={false}
          placeholder="utf-8"
          {...bind('charset')}
        />
      </div>
      <Checkbox label="Send the password and files unencrypted" {...bindCheckbox('plain')} />
    </>
  );
}
