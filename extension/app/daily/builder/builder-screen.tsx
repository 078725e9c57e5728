import './builder.css';
import { CloudOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { indexPage } from '../../../../shared/pluck/learn/page/page-index.ts';
import { codeOf, messageOf, Trouble } from '../../../../shared/trouble.ts';
import { pluckService } from '../../../messages/services.ts';
import { askSiteAccess } from '../../../messages/site-access.ts';
import { getPluck } from '../../../storage/pluck/plucks.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Empty } from '../../../ui/empty.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { withTypedCommand } from '../../../ui/typed-command.ts';
import { hrefTo } from '../../route.ts';
import { Builder } from './builder.tsx';
import type { BuilderPage } from './save-target.ts';

interface BuilderRoute {
  readonly id?: string;
  readonly url?: string;
  readonly tabId?: number;
}

async function open(
  { id, url = '', tabId }: BuilderRoute,
  rendered?: boolean,
): Promise<BuilderPage | { url: string; error: unknown }> {
  const pluck = id ? await getPluck(id) : undefined;
  const address = pluck?.target.url ?? url;
  try {
    if (id && !pluck) throw new Trouble('gone', 'That target has been removed.');
    const page = await pluckService.load({
      url: address,
      id,
      tabId,
      rendered: rendered ?? (pluck && !!pluck.rendered),
    });
    return { url: address, pluck, page, pageIndex: indexPage(page.source) };
  } catch (error) {
    return { url: address, error };
  }
}

/** Fetches the page, then hands it to the builder. */
export function BuilderScreen(start: BuilderRoute): VNode {
  const [request, setRequest] = useState<{ rendered?: boolean }>({});
  const opened = useLoaded([], () => open(start, request.rendered), [request]);
  const back = (
    <a class="button" href={hrefTo('daily')}>
      Cancel
    </a>
  );
  if (!opened) {
    return (
      <div class="empty stack" role="status">
        <h1>Fetching the page…</h1>
        <progress aria-label="Fetching the page" />
        {back}
      </div>
    );
  }
  if (!('error' in opened)) return <Builder builderPage={opened} onRendered={(rendered) => setRequest({ rendered })} />;
  const lacksAccess = codeOf(opened.error) === 'no-access';
  async function again(url: string): Promise<void> {
    if (!lacksAccess || (await askSiteAccess([url]))) setRequest({ ...request });
  }
  return (
    <Empty icon={CloudOff} title="The page could not be read" text={withTypedCommand(messageOf(opened.error))}>
      <div class="row">
        <Button label={lacksAccess ? 'Allow' : 'Try again'} class="primary" onClick={() => again(opened.url)} />
        {!lacksAccess && !request.rendered && (
          <Button label="Read it in a tab" onClick={() => setRequest({ rendered: true })} />
        )}
        {back}
      </div>
    </Empty>
  );
}
