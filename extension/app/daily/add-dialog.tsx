import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { parseWebUrl, withoutLogin } from '../../../shared/net/address.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { askSiteAccess } from '../../messages/site-access.ts';
import { InputField } from '../../ui/controls/field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { goTo } from '../route.ts';

export function AddDialog({ onClose }: { onClose(): void }): VNode {
  const [typed, setTyped] = useState('');
  async function open(): Promise<void> {
    const url = withoutLogin(parseWebUrl(typed).href);
    if (!(await askSiteAccess([url]))) throw new Trouble('no-access', 'Sitewake needs your permission for that site.');
    goTo('daily', 'new', url);
  }
  return (
    <Dialog title="Add a page" submit={{ label: 'Choose what to take', run: open }} onClose={onClose}>
      <InputField
        label="Address"
        hint="Or go to the page and choose Pluck under the toolbar button."
        placeholder="example.org/news"
        value={typed}
        onChange={setTyped}
      />
    </Dialog>
  );
}
