import './builder.css';
import { CloudOff } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Captures } from '../../../../shared/pluck/check/captures.ts';
import { indexPage } from '../../../../shared/pluck/learn/page/page-index.ts';
import { proposeRepair } from '../../../../shared/pluck/learn/repair.ts';
import { headingOf } from '../../../../shared/pluck/output/shown-stories.ts';
import { tracksWholePage } from '../../../../shared/pluck/target.ts';
import { codeOf, messageOf, Trouble } from '../../../../shared/trouble.ts';
import { pluckService } from '../../../messages/services.ts';
import { askSiteAccess } from '../../../messages/site-access.ts';
import { matchInWorker } from '../../../regex/worker-matcher.ts';
import { getPluck } from '../../../storage/pluck/plucks.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { Empty } from '../../../ui/empty.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { withTypedCommand } from '../../../ui/typed-command.ts';
import { hrefTo } from '../../route.ts';
import { Builder, type Picks } from './builder.tsx';
import type { BuilderPage } from './save-target.ts';
import { captureOn } from './use-draft.ts';

interface BuilderRoute {
  readonly id?: string;
  readonly url?: string;
  readonly tabId?: number;
}

interface OpenRequest {
  readonly rendered?: boolean;
  /** What had been picked before the page was asked for again. */
  readonly picks?: Picks;
}

/** Starts from the picks. If their recipe finds nothing on this page, another is learnt from their items. */
async function withPicks(opened: BuilderPage, { choices, found }: Picks): Promise<BuilderPage> {
  const mayBeBroken = found && !tracksWholePage(choices);
  const captures = mayBeBroken && (await captureOn(opened, choices).catch(() => undefined));
  if (!captures || hasContent(captures)) return { ...opened, choices };
  const repair = await proposeRepair(opened.page.source, found, matchInWorker);
  const { regex, fields, selector, parts } = repair?.recipe ?? choices;
  return { ...opened, repair, choices: { ...choices, regex, fields, selector, parts } };
}

const hasContent = ({ rows }: Captures): boolean =>
  rows.some((row) => row.some((end, at) => at > 2 && at % 2 === 1 && end !== row[at - 1]));

async function open(
  { id, url = '', tabId }: BuilderRoute,
  { rendered, picks }: OpenRequest,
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
    const opened = { url: address, pluck, page, pageIndex: indexPage(page.source) };
    const start =
      picks ?? (pluck && { choices: { ...pluck.target, title: headingOf(pluck.target) }, found: pluck.result });
    return start ? await withPicks(opened, start) : opened;
  } catch (error) {
    return { url: address, error };
  }
}

/** Fetches the page, then hands it to the builder. */
export function BuilderScreen(start: BuilderRoute): VNode {
  const [request, setRequest] = useState<OpenRequest>({});
  const opened = useLoaded([], () => open(start, request), [request]);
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
  if (!('error' in opened))
    return <Builder builderPage={opened} onRendered={(rendered, picks) => setRequest({ rendered, picks })} />;
  const lacksAccess = codeOf(opened.error) === 'no-access';
  async function again(url: string): Promise<void> {
    if (!lacksAccess || (await askSiteAccess([url]))) setRequest({ ...request });
  }
  return (
    <Empty icon={CloudOff} title="The page could not be read" text={withTypedCommand(messageOf(opened.error))}>
      <div class="row">
        <Button label={lacksAccess ? 'Allow' : 'Try again'} class="primary" onClick={() => again(opened.url)} />
        {request.rendered && request.picks && (
          <Button
            label="Go back to the page without scripts"
            onClick={() => setRequest({ ...request, rendered: false })}
          />
        )}
        {!lacksAccess && !request.rendered && (
          <Button label="Read it in a tab" onClick={() => setRequest({ ...request, rendered: true })} />
        )}
        {back}
      </div>
    </Empty>
  );
}
