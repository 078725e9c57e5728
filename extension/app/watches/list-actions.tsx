import { Download, Layers, Upload } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import type { WatchWithSecrets } from '../../../shared/watch/watch.ts';
import { askSiteAccess } from '../../messages/site-access.ts';
import type { WatchRow } from '../../storage/tables/watches.ts';
import { addWatches } from '../../storage/watch/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { TabsDialog } from './tabs-dialog.tsx';

/** If permission is refused, the watches are still added, each with a button that asks again. */
async function importWatches(entries: readonly WatchWithSecrets[]): Promise<void> {
  const hooks = entries.flatMap(({ secrets }) => secrets.webhooks ?? []);
  await askSiteAccess([...entries.map(({ watch }) => watch), ...hooks].map(({ url }) => url));
  await addWatches(entries);
}

export function ListActions({ rows, disabled }: { rows: readonly WatchRow[]; disabled: boolean }): VNode {
  const [dialog, setDialog] = useState<VNode>();
  const onClose = (): void => setDialog(undefined);
  const urls = (): string[] => rows.map(({ watch }) => watch.url);

  async function showTabs(): Promise<void> {
    // If that is refused, the tabs of sites that are allowed already can still be offered.
    await browser.permissions.request({ permissions: ['tabs'] });
    setDialog(<TabsDialog existing={urls()} onClose={onClose} />);
  }
  async function showImport(): Promise<void> {
    const { ImportDialog } = await import('../watch-import/import-dialog.tsx');
    setDialog(<ImportDialog existing={urls()} onImport={importWatches} onClose={onClose} />);
  }
  async function showExport(): Promise<void> {
    const { ExportDialog } = await import('../watch-import/export-dialog.tsx');
    setDialog(<ExportDialog watches={rows.map(({ watch }) => watch)} onClose={onClose} />);
  }

  return (
    <>
      <Button icon={Layers} label="Watch all tabs" disabled={disabled} onClick={showTabs} />
      <Button icon={Upload} label="Import" disabled={disabled} onClick={showImport} />
      <Button icon={Download} label="Export" disabled={disabled || rows.length === 0} onClick={showExport} />
      {dialog}
    </>
  );
}
