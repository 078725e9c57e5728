import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { describeHandOver, describeLastRun } from '../../../shared/protocol/describe-schedule.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { askHost } from '../../messages/host.ts';
import { scheduleService } from '../../messages/services.ts';
import { HAND_OVERS } from '../../storage/watch/hand-overs.ts';
import { Checkbox } from '../../ui/controls/field.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { NeedsHost, WaitingForHost } from '../../ui/needs-host.tsx';
import { Notice } from '../../ui/notice.tsx';

const SHOWN_PROBLEMS = 3;

export function ScheduleSection(): VNode {
  return (
    <NeedsHost what="Checking with the browser closed" pending={<WaitingForHost />}>
      <ScheduleSwitch />
    </NeedsHost>
  );
}

function ScheduleSwitch(): VNode {
  const status = useLoaded([HAND_OVERS], () => askHost('schedule.status', {}));
  const [wanted, setWanted] = useState<boolean>();
  const [error, setError] = useState<string>();
  // The command may have turned it on or off since the background last asked.
  useEffect(() => void scheduleService.reconcile().catch(console.warn), []);
  useEffect(() => setWanted((value) => (value === status?.isOn ? undefined : value)), [status, wanted]);

  async function turn(on: boolean): Promise<void> {
    if (wanted !== undefined) return;
    setWanted(on);
    setError(undefined);
    await (on ? scheduleService.turnOn() : scheduleService.turnOff()).catch((cause) => {
      setError(messageOf(cause));
      setWanted(undefined);
    });
  }

  if (!status) return <WaitingForHost />;
  const { isOn, scheduler, fault, caveat, problems, watches } = status;
  return (
    <>
      <Checkbox label="Keep checking when the browser is closed" checked={wanted ?? isOn} onChange={turn} />
      <p class="muted">
        Your system’s scheduler then runs watches and saved jobs. For that, the pages and secrets of your watches, such
        as passwords and webhook addresses, are copied to the host on this computer. Turning it off deletes them.
        Cookies are never copied, so a page that needs them waits for the browser.
      </p>
      <div role="status" class="stack">
        {isOn && (
          <p>
            On, with {scheduler}. {describeLastRun(status, Date.now())} {describeHandOver(watches)}
          </p>
        )}
        <Notice tone="bad" text={error ?? (fault && `${fault.text} ${fault.fix}`)} />
        <Notice text={caveat} />
        {problems.slice(0, SHOWN_PROBLEMS).map((problem) => (
          <Notice key={problem} tone="warn" text={problem} />
        ))}
      </div>
    </>
  );
}
