import './command-line.css';
import { Copy } from 'lucide-preact';
import type { VNode } from 'preact';
import { IconButton } from './controls/button.tsx';
import { toast } from './toast.tsx';
import { isCommandKnown, withTypedCommand } from './typed-command.ts';

/** A line for the user to run in a terminal, with a button that copies it. */
export function CommandLine({ text }: { text: string }): VNode {
  const line = withTypedCommand(text, { saysWhere: false });
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(line);
    toast('Copied.');
  }
  return (
    <>
      <div class="command-line row">
        <code class="grow">{line}</code>
        <IconButton icon={Copy} label="Copy the command" onClick={copy} />
      </div>
      {line !== text && !isCommandKnown() && (
        <p class="hint">
          Run it in Sitewake’s folder. If you installed Sitewake with npm, <code>{text}</code> works anywhere.
        </p>
      )}
    </>
  );
}
