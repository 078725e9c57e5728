import { Download, Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type BackupRow, readBackup } from '../../../../shared/backup-format.ts';
import { askHost } from '../../../messages/host.ts';
import { restoreBackup } from '../../../storage/backup/restore.ts';
import { backupLines } from '../../../storage/backup/save.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { pickFile, saveFile } from '../../../ui/files.ts';
import { NeedsHost } from '../../../ui/needs-host.tsx';
import { Restored } from './restored.tsx';
import { SafetyCopies } from './safety-copies.tsx';

export function BackupSection(): VNode {
  const [busy, setBusy] = useState(false);
  const [added, setAdded] = useState<BackupRow[]>();

  function whileBusy(work: () => Promise<void>): Promise<void> {
    setBusy(true);
    setAdded(undefined);
    return work().finally(() => setBusy(false));
  }

  const save = (): Promise<void> =>
    whileBusy(async () => {
      const name = `sitewake-${new Date().toISOString().slice(0, 10)}.jsonl`;
      saveFile(name, new Blob(await backupLines('lists', 'pages')), 'application/jsonl');
    });

  const restore = (text: AsyncIterable<string> | string[], source: string): Promise<void> =>
    whileBusy(async () => setAdded(await restoreBackup((await readBackup(text, source)).rows, source)));

  async function restoreFile(): Promise<void> {
    const file = await pickFile('.jsonl');
    if (file) await restore(file.stream().pipeThrough(new TextDecoderStream()), file.name);
  }

  return (
    <>
      <p class="muted">
        One file holds your watches with their history, your Daily page, stashes and settings, without passwords or
        webhooks. Restoring adds what is missing and leaves what is here.
      </p>
      <div class="row">
        <Button icon={Download} label="Save a backup" disabled={busy} onClick={save} />
        <Button icon={Upload} label="Restore from a file…" disabled={busy} onClick={restoreFile} />
      </div>
      {busy && <progress aria-label="Working" />}
      {added && <Restored rows={added} />}
      <h3>Safety copies</h3>
      <NeedsHost what="Keeping a copy outside the browser">
        <SafetyCopies
          onRestore={async (name) => restore([await askHost('backup.read', { name })], 'The safety copy')}
        />
      </NeedsHost>
    </>
  );
}
