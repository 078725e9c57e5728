import type { VNode } from 'preact';
import { type OutboxMessage, recipientKey } from '../../../shared/delivery/message.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { Button } from '../../ui/controls/button.tsx';
import { withTypedCommand } from '../../ui/typed-command.ts';
import { discardWithUndo } from '../../ui/watch/actions.ts';
import { goTo } from '../route.ts';

/** A notice for each recipient that a watch's alerts have failed to reach. */
export function WaitingAlerts({ watchId, messages }: { watchId: string; messages: readonly OutboxMessage[] }): VNode {
  const failed = messages.filter(({ error }) => error);
  return (
    <>
      {groupBy(failed, ({ to }) => recipientKey(to)).map((waiting) => (
        <div key={recipientKey(waiting[0].to)} class="row notice warn watch-notice">
          <p class="grow">
            {waiting.length === 1 ? 'An alert is' : `${waiting.length} alerts are`} waiting to be sent.{' '}
            {withTypedCommand(waiting[0].error ?? '')}
          </p>
          <Button label="Change the address" onClick={() => goTo('watches', watchId, 'recipients')} />
          <Button label="Discard" onClick={() => discardWithUndo(waiting.map(({ id }) => id))} />
        </div>
      ))}
    </>
  );
}
