import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Webhook } from '../../../../shared/delivery/message.ts';
import { webhookKindOf } from '../../../../shared/delivery/webhook-address.ts';
import { parseWebUrl } from '../../../../shared/net/address.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { watchServiceFor } from '../../../messages/services.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Checkbox, Input, InputField, MoreOptions, Select } from '../../../ui/controls/field.tsx';
import { type WatchForm, webhooksOf } from './form-values.ts';

const KIND_NAMES: Record<Webhook['kind'], string> = {
  json: 'JSON',
  ntfy: 'ntfy',
  slack: 'Slack',
  discord: 'Discord',
  telegram: 'Telegram',
};

function focusOnce(input: HTMLInputElement | null): void {
  input?.focus();
}

export function DeliveryFields({ values, set, bind, bindCheckbox, open }: WatchForm & { open?: boolean }): VNode {
  const { webhooks, name, url } = values;
  const [result, setResult] = useState('');
  const put = (index: number, ...hook: Webhook[]): void => set({ webhooks: webhooks.toSpliced(index, 1, ...hook) });

  async function test(hook: Webhook): Promise<string> {
    setResult('Sending…');
    const recipients = webhooksOf(hook);
    const service = watchServiceFor(recipients.map((to) => to.url));
    for (const to of recipients) await service.testWebhook({ to, name, url: parseWebUrl(url).href });
    return 'The test arrived.';
  }

  return (
    <MoreOptions name="watch-form" title="Mail and webhooks" open={open}>
      <InputField label="Mail to" hint="Separate addresses with commas. Set up mail in Settings." {...bind('email')} />
      {webhooks.map((hook, index) => (
        <div key={index} class="row">
          <Input
            class="grow"
            aria-label="Webhook address"
            placeholder={hook.kind === 'telegram' ? 'tgram://BOT_TOKEN/CHAT_ID' : 'https://ntfy.sh/my-topic'}
            value={hook.url}
            ref={hook.url ? undefined : focusOnce}
            onChange={(value) => {
              const chosenByHand = hook.kind !== webhookKindOf(hook.url);
              put(index, { url: value, kind: chosenByHand ? hook.kind : webhookKindOf(value) });
            }}
          />
          <Select
            aria-label="Webhook format"
            value={hook.kind}
            options={KIND_NAMES}
            onChange={(kind) => put(index, { ...hook, kind })}
          />
          <Button label="Test" onClick={() => test(hook).catch(messageOf).then(setResult)} />
          <IconButton icon={X} label="Remove webhook" onClick={() => put(index)} />
        </div>
      ))}
      <div class="row">
        <Button label="Add a webhook" onClick={() => put(webhooks.length, { kind: 'json', url: '' })} />
        <span class="hint grow" role="status">
          {result}
        </span>
      </div>
      <Checkbox label="Add to the Atom file, ~/Sitewake/changes.atom" {...bindCheckbox('feed')} />
      <Checkbox label="Include the page’s content, not only its name and link" {...bindCheckbox('content')} />
      <Checkbox label="Send a warning when checks fail" {...bindCheckbox('warns')} />
      <Checkbox label="Send after every check, changed or not" {...bindCheckbox('alwaysSend')} />
    </MoreOptions>
  );
}
