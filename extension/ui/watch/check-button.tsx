import './watch.css';
import { RefreshCw } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { watchService } from '../../messages/services.ts';
import { IconButton } from '../controls/button.tsx';
import { toast } from '../toast.tsx';

export function CheckButton({ id }: { id: string }): VNode {
  const [busy, setBusy] = useState(false);
  async function check(): Promise<void> {
    if (busy) return;
    setBusy(true);
    const status = await watchService.check(id).finally(() => setBusy(false));
    if (status === 'same') toast('No change');
  }
  return (
    <span class={busy ? 'spinning' : undefined} aria-busy={busy}>
      <IconButton icon={RefreshCw} label="Check now" onClick={check} />
    </span>
  );
}
