import type { VNode } from 'preact';
import type { stalkerMethods } from '../../background/stalker/feature.ts';
import { remote } from '../../messages/call.ts';
import { afterAccess } from '../../messages/site-access.ts';
import { Button } from '../../ui/controls/button.tsx';
import type { PageProps } from '../current-page.ts';

export function MapTab({ page: { url } }: PageProps): VNode {
  const mapSite = (): unknown => remote<typeof stalkerMethods>('stalker', afterAccess([url])).map({ url });
  return (
    <>
      <p class="muted">See how the pages of {new URL(url).hostname} link up, and which links are broken.</p>
      <Button label="Map this site" class="primary" onClick={mapSite} />
    </>
  );
}
