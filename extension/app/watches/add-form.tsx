import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseWebUrl } from '../../../shared/net/address.ts';
import { watchServiceFor } from '../../messages/services.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Input } from '../../ui/controls/field.tsx';
import { goTo } from '../route.ts';

/** Watches the address that is typed, and then shows the watch. */
export function AddForm(): VNode {
  const [typed, setTyped] = useState('');
  const [busy, setBusy] = useState(false);
  async function add(event: Event): Promise<void> {
    event.preventDefault();
    const url = parseWebUrl(typed).href;
    setBusy(true);
    const id = await watchServiceFor([url])
      .watchPage({ page: { url } })
      .finally(() => setBusy(false));
    setTyped('');
    goTo('watches', id);
  }
  return (
    <form class="row" onSubmit={add}>
      <Input
        class="grow"
        aria-label="Address to watch"
        placeholder="Address of a page, such as example.org/news"
        inputMode="url"
        spellcheck={false}
        required
        value={typed}
        onChange={setTyped}
      />
      <Button label={busy ? 'Reading the page…' : 'Watch'} type="submit" class="primary" disabled={busy} />
    </form>
  );
}
