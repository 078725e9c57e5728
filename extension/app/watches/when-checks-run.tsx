import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { scheduleService } from '../../messages/services.ts';
import { HAND_OVERS, whenChecksRun } from '../../storage/watch/hand-overs.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { hrefTo } from '../route.ts';

/** Says whether checks need this browser, and where that is changed. */
export function WhenChecksRun(): VNode | undefined {
  const found = useLoaded([HAND_OVERS], () => whenChecksRun());
  // The command may have turned the schedule on or off. Without a host it is off.
  useEffect(() => void scheduleService.reconcile().catch(() => undefined), []);
  if (!found) return undefined;
  return (
    <>
      {found.text}
      {!found.isScheduleOn && (
        <>
          {' '}
          They can also go on without it: see <a href={hrefTo('settings')}>Settings</a>.
        </>
      )}
    </>
  );
}
