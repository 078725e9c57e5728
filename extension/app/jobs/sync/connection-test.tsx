import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { ConnectionReport } from '../../../../shared/job/sync-job.ts';
import type { ParamsOf } from '../../../../shared/protocol/method.ts';
import { count } from '../../../../shared/text/format.ts';
import { codeOf, messageOf } from '../../../../shared/trouble.ts';
import { askHost } from '../../../messages/host.ts';
import { CommandLine } from '../../../ui/command-line.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { Notice } from '../../../ui/notice.tsx';

interface ConnectionTestProps {
  draft(): ParamsOf<'jobs.test-connection'>;
  onTrust(pin: string): void;
}

export function ConnectionTest({ draft, onTrust }: ConnectionTestProps): VNode {
  const ask = async (): Promise<ConnectionReport> => askHost('jobs.test-connection', draft());
  const outcome = useLoaded([], () => ask().catch((error: unknown) => ({ error })));
  const end = useRef<HTMLDivElement>(null);
  // In a low window the answer would come below the dialog's edge.
  useEffect(() => void end.current?.scrollIntoView({ block: 'nearest' }), [outcome]);
  return (
    <div class="stack connection-test" ref={end}>
      {outcome && 'error' in outcome ? (
        <ConnectionFailure error={outcome.error} onTrust={onTrust} />
      ) : (
        <>
          <Notice tone={outcome && 'good'} role="status" text={outcome ? describeReport(outcome) : 'Connecting…'} />
          {outcome?.warnings?.map((text) => (
            <Notice key={text} tone="warn" role="status" text={text} />
          ))}
        </>
      )}
    </div>
  );
}

function describeReport({ encrypted, folder, entries }: ConnectionReport): string {
  const holds = entries === undefined ? 'does not exist yet' : `holds ${count(entries, 'item')}`;
  return `Connected, ${encrypted ? 'with' : 'without'} encryption. ${folder} ${holds}.`;
}

/** With the next step, where there is one. A host key that has changed gets none, since that may be an attack. */
function ConnectionFailure({ error, onTrust }: { error: unknown } & Pick<ConnectionTestProps, 'onTrust'>): VNode {
  const message = messageOf(error);
  const isNewServer = codeOf(error) === 'unknown-host-key';
  const pin = (isNewServer ? /SHA256:[\w+/]{43}/ : /\b[\da-f]{64}\b/).exec(message)?.[0];
  const [, cause = message, command] = /^(.* in a terminal:) (sitewake allow .*)$/s.exec(message) ?? [];
  const question = 'This server is new to this computer. Trust it if your hosting company gives the same fingerprint:';
  return (
    <>
      <Notice tone={isNewServer ? 'warn' : 'bad'} role="status" text={isNewServer ? `${question} ${pin}` : cause} />
      {command && <CommandLine text={command} />}
      {pin && (
        <div class="row">
          <Button label={isNewServer ? 'Trust this server' : 'Trust this certificate'} onClick={() => onTrust(pin)} />
        </div>
      )}
    </>
  );
}
