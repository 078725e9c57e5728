import { HardDriveDownload } from 'lucide-preact';
import { NeedsHost } from '../../ui/needs-host.tsx';
import { MirrorPanel } from '../mirror-panel.tsx';
import type { PopupSection } from '../section.ts';

export const section: PopupSection = {
  place: 'verb',
  order: 30,
  title: 'Mirror',
  icon: HardDriveDownload,
  Content: ({ page }) => (
    <NeedsHost what="Mirroring">
      <MirrorPanel page={page} />
    </NeedsHost>
  ),
};
