import './fields-dialog.css';
import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { withRegions } from '../../../../shared/diff/traits/picks.ts';
import { jsonPathTo, type ListScope } from '../../../../shared/formats/json-field-path.ts';
import { selectByJsonPath } from '../../../../shared/formats/json-path.ts';
import { type JsonLocation, parseJson } from '../../../../shared/formats/json-value.ts';
import { kindOf } from '../../../../shared/html/selector-kind.ts';
import { messageOf } from '../../../../shared/trouble.ts';
import { watchService } from '../../../messages/services.ts';
import type { WatchRow } from '../../../storage/tables/watches.ts';
import { changeWatches } from '../../../storage/watch/watches.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Select } from '../../../ui/controls/field.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { useLoaded } from '../../../ui/hooks/use-loaded.ts';
import { Notice } from '../../../ui/notice.tsx';
import { type FieldRole, JsonTree, ROLE_NAMES } from './json-tree.tsx';

type Paths = Readonly<Record<FieldRole, string[]>>;

const ROLES = ['only', 'exclude'] as const;
const BUTTONS: Readonly<Record<FieldRole, string>> = { only: 'Watch only', exclude: 'Leave out' };
const SCOPES: Readonly<Record<ListScope, string>> = {
  item: 'In a list, follow this item',
  position: 'In a list, keep to this position',
  every: 'In a list, take every item',
};

/** The locations that a path means, as keys. None for a path that cannot be used. */
function locationsOf(root: unknown, path: string): Set<string> {
  try {
    return new Set(selectByJsonPath(root, path).map((location) => JSON.stringify(location)));
  } catch {
    return new Set();
  }
}

function FieldPicker({ root, paths, onChange }: { root: unknown; paths: Paths; onChange(paths: Paths): void }): VNode {
  const [role, setRole] = useState<FieldRole>('only');
  // What is left out, such as a timestamp, is mostly unwanted in all items.
  const [scopes, setScopes] = useState<Record<FieldRole, ListScope>>({ only: 'item', exclude: 'every' });
  const picked = useMemo(
    () => ROLES.flatMap((role) => paths[role].map((path) => ({ role, path, locations: locationsOf(root, path) }))),
    [root, paths],
  );
  const pickAt = (location: JsonLocation): (typeof picked)[number] | undefined =>
    picked.findLast(({ locations }) => locations.has(JSON.stringify(location)));
  const remove = ({ role, path }: (typeof picked)[number]): void =>
    onChange({ ...paths, [role]: paths[role].filter((other) => other !== path) });

  function toggle(location: JsonLocation): void {
    const earlier = pickAt(location);
    if (earlier) remove(earlier);
    else onChange({ ...paths, [role]: [...paths[role], jsonPathTo(root, location, scopes[role])] });
  }

  return (
    <>
      <p class="hint">Click a field, and click again to take it back. With none, the whole reply is watched.</p>
      <div class="row">
        {ROLES.map((each) => (
          <Button key={each} label={BUTTONS[each]} aria-pressed={role === each} onClick={() => setRole(each)} />
        ))}
        <Select
          class="grow"
          aria-label="Fields in a list"
          value={scopes[role]}
          options={SCOPES}
          onChange={(scope: ListScope) => setScopes({ ...scopes, [role]: scope })}
        />
      </div>
      <div class="json-tree">
        <JsonTree value={root} location={[]} roleAt={(location) => pickAt(location)?.role} onPick={toggle} />
      </div>
      {picked.map((pick) => (
        <div key={pick.role + pick.path} class="row json-pick">
          <span class="badge">{ROLE_NAMES[pick.role]}</span>
          <code class="grow clipped">{pick.path}</code>
          {pick.locations.size === 0 && <span class="badge bad">Matches nothing</span>}
          <IconButton icon={X} label={`Remove ${pick.path}`} onClick={() => remove(pick)} />
        </div>
      ))}
    </>
  );
}

/** Picks the fields of a JSON reply by clicking them. */
export function FieldsDialog({ row: { id, watch }, onClose }: { row: WatchRow; onClose(): void }): VNode {
  const reply = useLoaded<{ root?: unknown; error?: string }>([], () =>
    watchService.fetchJson(id).then(
      (text) => ({ root: parseJson(text) }),
      (error) => ({ error: messageOf(error) }),
    ),
  );
  const jsonPaths = (role: FieldRole): string[] =>
    watch.rules?.[role]?.filter((each) => kindOf(each) === 'JSONPath') ?? [];
  const [paths, setPaths] = useState<Paths>({ only: jsonPaths('only'), exclude: jsonPaths('exclude') });

  async function run(): Promise<void> {
    await changeWatches([id], ({ rules = {} }) => ({ rules: withRegions(rules, paths) }));
    await Promise.all([watchService.rulesChanged(id), watchService.check(id)]);
  }

  const isReady = reply?.root !== undefined;
  return (
    <Dialog title="Choose fields" submit={isReady ? { label: 'Save', run } : undefined} onClose={onClose}>
      {!reply && <p role="status">Fetching…</p>}
      <Notice tone="bad" role="alert" text={reply?.error} />
      {isReady && <FieldPicker root={reply.root} paths={paths} onChange={setPaths} />}
    </Dialog>
  );
}
