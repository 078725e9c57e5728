import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { WEBHOOK_KINDS, type Webhook } from '../../../../shared/delivery/message.ts';
import { webhookKindOf } from '../../../../shared/delivery/webhook.ts';
import { parseWebUrl } from '../../../../shared/net/address.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { watchServiceFor } from '../../../messages/watch.ts';
import { IconButton } from '../../../ui/icon-button.tsx';
import { FormCheckbox, FormSection, FormText, type WatchForm } from './form-controls.tsx';

const KIND_NAMES = { json: 'JSON', ntfy: 'ntfy', slack: 'Slack', discord: 'Discord' };

function focusOnce(input: HTMLInputElement | null): void {
  input?.focus();
}

export function DeliveryFields({ form, open }: { form: WatchForm; open?: boolean }): VNode {
  const { webhooks, name, url } = form.values;
  const [result, setResult] = useState('');
  const put = (index: number, ...hook: Webhook[]): void =>
    form.set({ webhooks: webhooks.toSpliced(index, 1, ...hook) });

  async function test(hook: Webhook): Promise<string> {
    setResult('Sending…');
    const to = { ...hook, url: parseWebUrl(hook.url).href };
    await watchServiceFor([to.url]).testWebhook({ to, name, url: parseWebUrl(url).href });
    return 'The test arrived.';
  }

  return (
    <FormSection title="Mail and webhooks" open={open}>
      <FormText
        form={form}
        name="email"
        label="Mail to"
        hint="Separate addresses with commas. Set up mail in Settings."
      />
      {webhooks.map((hook, index) => (
        <div key={index} class="row">
          <input
            class="grow"
            aria-label="Webhook address"
            placeholder="https://ntfy.sh/my-topic"
            value={hook.url}
            ref={hook.url ? undefined : focusOnce}
            onInput={({ currentTarget: { value } }) => {
              const chosenByHand = hook.kind !== webhookKindOf(hook.url);
              put(index, { url: value, kind: chosenByHand ? hook.kind : webhookKindOf(value) });
            }}
          />
          <select
            aria-label="Webhook format"
            value={hook.kind}
            onChange={(event) => put(index, { ...hook, kind: event.currentTarget.value as Webhook['kind'] })}
          >
            {WEBHOOK_KINDS.map((kind) => (
              <option key={kind} value={kind}>
                {KIND_NAMES[kind]}
              </option>
            ))}
          </select>
          <button type="button" onClick={() => test(hook).catch(messageOf).then(setResult)}>
            Test
          </button>
          <IconButton icon={X} label="Remove webhook" onClick={() => put(index)} />
        </div>
      ))}
      <div class="row">
        <button type="button" onClick={() => put(webhooks.length, { kind: 'json', url: '' })}>
          Add a webhook
        </button>
        <span class="hint grow" role="status">
          {result}
        </span>
      </div>
      <FormCheckbox form={form} name="feed" label="Add to the Atom file, ~/Sitewake/changes.atom" />
      <FormCheckbox form={form} name="content" label="Include the page’s content, not only its name and link" />
      <FormCheckbox form={form} name="warns" label="Send a warning when checks fail" />
      <FormCheckbox form={form} name="alwaysSend" label="Send after every check, changed or not" />
    </FormSection>
  );
}
