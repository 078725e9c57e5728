import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type HostErrorCode, hostErrorCodeOf } from '../../shared/protocol/message.ts';
import { PROTOCOL_VERSION } from '../../shared/protocol/method.ts';
import { askHost } from '../messages/host.ts';
import { CommandLine } from './command-line.tsx';
import { Button } from './controls/button.tsx';
import { learnCommand } from './typed-command.ts';

const ADVICE: Readonly<Record<HostErrorCode, { text: string; command?: string }>> = {
  'host-missing': {
    text: 'a small program on this computer. Run this in a terminal to set it up:',
    command: 'sitewake install',
  },
  'host-old': { text: 'and yours is older than this extension. Update it, then run:', command: 'sitewake install' },
  'host-crashed': { text: 'which stopped unexpectedly. This names the cause and the fix:', command: 'sitewake doctor' },
  'extension-old': { text: 'and yours is newer than this extension. Update or reload the extension.' },
};

interface NeedsHostProps {
  /** The subject of "… needs the Sitewake host", such as `Mail`. */
  readonly what: string;
  readonly children: ComponentChildren;
  /** Shown until the host has answered. */
  readonly pending?: VNode;
  /** Wraps the advice, for example in a page with a title. */
  framed?(advice: VNode): VNode;
}

/** For a card that would otherwise stand empty, since the host can take seconds to start. */
export function WaitingForHost(): VNode {
  return <p class="muted">Waiting for the Sitewake host…</p>;
}

/** Shows its children once the host has answered. Otherwise it says what is wrong and how to mend it. */
export function NeedsHost({ what, children, pending, framed = (advice) => advice }: NeedsHostProps): VNode | null {
  const [state, setState] = useState<HostErrorCode | 'ready'>();
  async function check(): Promise<void> {
    const greeting = askHost('host.hello', { protocol: PROTOCOL_VERSION });
    setState(await greeting.then(() => 'ready' as const).catch((error) => hostErrorCodeOf(error) ?? 'host-crashed'));
  }
  useEffect(() => void check(), []);
  useEffect(() => void (state === 'ready' && learnCommand({ again: true })), [state]);
  if (!state) return pending ?? null;
  if (state === 'ready') return <>{children}</>;
  const { text, command } = ADVICE[state];
  return framed(
    <div class="stack">
      <p>
        {what} needs the Sitewake host, {text}
      </p>
      {command && <CommandLine text={command} />}
      <div class="row">
        <Button label="Check again" onClick={check} />
      </div>
    </div>,
  );
}
