import { Pencil } from 'lucide-preact';
import type { VNode } from 'preact';
import { withoutFragment } from '../../../shared/net/address.ts';
import { openApp } from '../../messages/open-app.ts';
import { pluckServiceFor } from '../../messages/services.ts';
import { listPluckRows, PLUCKS } from '../../storage/pluck/plucks.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import type { PageProps } from '../current-page.ts';

export function PluckTab({ page }: PageProps): VNode {
  const rows = useLoaded([PLUCKS], listPluckRows) ?? [];
  const here = rows.filter(({ target }) => withoutFragment(target.url) === withoutFragment(page.url));
  return (
    <>
      {here.length === 0 && (
        <p class="muted">Click a headline, a price or a picture, and get all that are like it on your Daily page.</p>
      )}
      {here.slice(0, 3).map(({ id, target }) => (
        <div key={id} class="row">
          <span class="badge good">On Daily</span>
          <span class="grow clipped">{target.title || target.name}</span>
          <IconButton icon={Pencil} label="Edit" onClick={() => openApp(`daily/edit/${id}`)} />
        </div>
      ))}
      <div class="row">
        <Button
          label="Pluck from this page"
          class="primary grow"
          onClick={() => pluckServiceFor([page.url]).openBuilder(page)}
        />
        {rows.length > 0 && <Button label="Open Daily" onClick={() => openApp('daily')} />}
      </div>
    </>
  );
}
