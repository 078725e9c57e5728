import type { VNode } from 'preact';
import { askHost } from '../../../messages/host.ts';
import { NeedsHost } from '../../../ui/needs-host.tsx';
import { useLoaded } from '../../../ui/use-loaded.ts';
import { MailForm } from '../mail/mail-form.tsx';
import type { SettingsSection } from '../section.ts';

function Mail(): VNode | null {
  const setup = useLoaded([], () => askHost('mail.setup', {}));
  return setup ? <MailForm setup={setup} /> : null;
}

export const section: SettingsSection = {
  title: 'Mail',
  order: 30,
  Content: () => (
    <NeedsHost what="Mail">
      <Mail />
    </NeedsHost>
  ),
};
