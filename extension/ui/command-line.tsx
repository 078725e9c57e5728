import './command-line.css';
import { Copy } from 'lucide-preact';
import type { VNode } from 'preact';
import { IconButton } from './controls/button.tsx';
import { toast } from './toast.tsx';

/** A line for the user to run in a terminal, with a button that copies it. */
export function CommandLine({ text }: { text: string }): VNode {
  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(text);
    toast('Copied.');
  }
  return (
    <div class="command-line row">
      <code class="grow">{text}</code>
      <IconButton icon={Copy} label="Copy the command" onClick={copy} />
    </div>
  );
}
