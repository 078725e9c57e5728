import type { VNode } from 'preact';
import { count } from '../../../shared/text/format.ts';
import { writeUrlList } from '../../../shared/watch/url-list/write.ts';
import type { Watch } from '../../../shared/watch/watch.ts';
import { CommandLine } from '../../ui/command-line.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { saveFile } from '../../ui/files.ts';

interface ExportDialogProps {
  readonly watches: readonly Watch[];
  onClose(): void;
}

export function ExportDialog({ watches, onClose }: ExportDialogProps): VNode {
  const save = (): void => saveFile('url.list', writeUrlList(watches));
  return (
    <Dialog title="Export watches" submit={{ label: 'Save url.list', run: save }} onClose={onClose}>
      <p>
        Saves {count(watches.length, 'watch', 'watches')} with regions, rules and conditions as a text file. Import it
        in another browser, or check it without one:
      </p>
      <CommandLine text="sitewake watch url.list" />
      <p class="hint">
        Passwords, the secrets of steps, headers, request bodies, webhook addresses and saved pages are left out.
      </p>
    </Dialog>
  );
}
