import type { VNode } from 'preact';
import type { Letter } from '../../../shared/delivery/letter.ts';
import { recipientKey } from '../../../shared/delivery/recipient.ts';
import { getOrCreate } from '../../../shared/get-or-create.ts';
import { discardWithUndo } from '../../ui/watch/actions.ts';
import { goTo } from '../route.ts';

/** A notice for each recipient that a watch's alerts have failed to reach. */
export function WaitingAlerts({ watchId, letters }: { watchId: string; letters: readonly Letter[] }): VNode {
  const byRecipient = new Map<string, Letter[]>();
  for (const letter of letters) {
    if (letter.error) getOrCreate(byRecipient, recipientKey(letter.to), () => []).push(letter);
  }
  return (
    <>
      {[...byRecipient].map(([key, waiting]) => (
        <div key={key} class="row notice warn watch-notice">
          <p class="grow">
            {waiting.length === 1 ? 'An alert is' : `${waiting.length} alerts are`} waiting to be sent.{' '}
            {waiting[0]?.error}
          </p>
          <button type="button" onClick={() => goTo('watches', watchId, 'recipients')}>
            Change the address
          </button>
          <button type="button" onClick={() => discardWithUndo(waiting.map(({ id }) => id))}>
            Discard
          </button>
        </div>
      ))}
    </>
  );
}
