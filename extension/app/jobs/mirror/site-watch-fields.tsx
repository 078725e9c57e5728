import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../../shared/trouble.ts';
import { changeJobs } from '../../../jobs/actions.ts';
import type { JobProps } from '../../../jobs/job-status.tsx';
import { askHost } from '../../../messages/host.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Checkbox, Input } from '../../../ui/controls/field.tsx';
import { Notice } from '../../../ui/notice.tsx';

export function SiteWatchFields({ view: { id, watch, everyMs } }: JobProps): VNode {
  const [typed, setTyped] = useState('');
  const [status, setStatus] = useState('');
  async function add(event: Event): Promise<void> {
    event.preventDefault();
    try {
      await changeJobs('copy.watch', { id, isOn: true, add: typed });
      setTyped('');
      setStatus('');
    } catch (error) {
      setStatus(messageOf(error));
    }
  }
  async function test(recipient: number): Promise<void> {
    setStatus('Sending…');
    setStatus(await askHost('copy.test-recipient', { id, recipient }).then(() => 'The test was sent.', messageOf));
  }
  return (
    <div class="job-groups">
      <Checkbox
        label="Notify me when an update finds changes"
        checked={watch !== undefined}
        onChange={(isOn) => changeJobs('copy.watch', { id, isOn })}
      />
      {watch && everyMs === 0 && (
        <p class="hint">Choose a schedule below, or the site is checked only when you update it.</p>
      )}
      {watch?.recipients.map((name, at) => (
        <div key={`${at} ${name}`} class="row">
          <span class="clipped">Also sent to {name}</span>
          <Button label="Test" class="quiet" aria-label={`Test ${name}`} onClick={() => test(at)} />
          <IconButton
            icon={X}
            label={`Remove ${name}`}
            onClick={() => changeJobs('copy.watch', { id, isOn: true, remove: at })}
          />
        </div>
      ))}
      {watch && (
        <form class="row copy-recipient" onSubmit={add}>
          <Input
            aria-label="Also send to"
            placeholder="Also send to a mail address or a webhook"
            required
            spellcheck={false}
            value={typed}
            onChange={setTyped}
          />
          <Button label="Add" type="submit" />
        </form>
      )}
      {watch?.error && <Notice tone="bad" text={`${watch.error} It will be tried again.`} />}
      {watch && status && (
        <p class="hint" role="status">
          {status}
        </p>
      )}
    </div>
  );
}
