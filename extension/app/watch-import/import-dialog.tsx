import './import.css';
import { FileUp } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../shared/text/format.ts';
import { decodeUserFile } from '../../../shared/text/user-file.ts';
import { messageOf } from '../../../shared/trouble.ts';
import { readIgnoreWords } from '../../../shared/watch/ignore-words.ts';
import type { ImportedWatch } from '../../../shared/watch/import/convert.ts';
import type { ImportPreview } from '../../../shared/watch/import/read-import.ts';
import type { WatchWithSecrets } from '../../../shared/watch/watch.ts';
import { watchAddress } from '../../storage/watch/watches.ts';
import { Button } from '../../ui/controls/button.tsx';
import { InputField } from '../../ui/controls/field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { type ChosenFile, chooseFile } from '../../ui/files.ts';
import { Notice } from '../../ui/notice.tsx';
import { PreviewList } from './preview-list.tsx';

interface ImportDialogProps {
  /** The addresses that are watched already. They start unticked. */
  readonly existing: readonly string[];
  /** Called straight from the click, so it may ask for site access. */
  onImport(entries: WatchWithSecrets[]): unknown;
  onClose(): void;
}

interface Loaded {
  readonly file: ChosenFile;
  readonly ignoreFiles: ReadonlyMap<string, readonly string[]>;
  readonly preview: ImportPreview;
}

export function ImportDialog({ existing, onImport, onClose }: ImportDialogProps): VNode {
  const [loaded, setLoaded] = useState<Loaded>();
  const [chosen, setChosen] = useState<ReadonlySet<ImportedWatch>>(new Set());
  const [pasted, setPasted] = useState('');
  const [problem, setProblem] = useState('');
  const watched = new Set(existing);
  const isWatched = ({ watch }: ImportedWatch): boolean => watched.has(watchAddress(watch.url));

  async function load(file: ChosenFile | undefined, ignoreFiles: Loaded['ignoreFiles'] = new Map()): Promise<void> {
    if (!file) return;
    const { readImport } = await import('../../../shared/watch/import/read-import.ts');
    try {
      const preview = readImport(file.bytes, file.name, (name) => ignoreFiles.get(name));
      setLoaded({ file, ignoreFiles, preview });
      setChosen(new Set(preview.watches.filter((entry) => !isWatched(entry))));
      setProblem('');
    } catch (error) {
      setProblem(messageOf(error));
    }
  }

  async function addIgnoreFile({ file, ignoreFiles }: Loaded, name: string): Promise<void> {
    const added = await chooseFile();
    if (added)
      await load(file, new Map(ignoreFiles).set(name, readIgnoreWords(decodeUserFile(added.bytes, added.name))));
  }

  const loadPasted = (): unknown => load({ name: 'Pasted text', bytes: new TextEncoder().encode(pasted) });
  const entries = loaded?.preview.watches.filter((entry) => chosen.has(entry)) ?? [];
  const submit = {
    label: `Import ${count(entries.length, 'watch', 'watches')}`,
    run: () => onImport(entries.map(({ watch, secrets }) => ({ watch, secrets }))),
  };
  return (
    <Dialog title="Import watches" submit={entries.length > 0 ? submit : undefined} onClose={onClose}>
      <div class="row">
        <p class="grow muted import-source">
          {loaded
            ? `${loaded.file.name}: ${loaded.preview.format} with ${count(loaded.preview.watches.length, 'watch', 'watches')}`
            : 'From a url.list, bookmarks, urlwatch, changedetection.io, Distill or Update Scanner. You see a preview first.'}
        </p>
        <Button
          icon={FileUp}
          label={loaded ? 'Choose another file' : 'Choose a file'}
          class={loaded ? '' : 'primary'}
          onClick={async () => load(await chooseFile())}
        />
      </div>
      {!loaded && (
        <>
          <InputField
            label="Or paste addresses, one a line"
            rows={5}
            spellcheck={false}
            value={pasted}
            onChange={setPasted}
          />
          <div class="row end">
            <Button label="Preview" disabled={pasted.trim() === ''} onClick={loadPasted} />
          </div>
        </>
      )}
      <Notice tone="bad" role="alert" text={problem} />
      {loaded?.preview.missingFiles.map((name) => (
        <div key={name} class="notice warn row">
          <span class="grow">The list takes ignore words from {name}.</span>
          <Button label="Add that file" onClick={() => addIgnoreFile(loaded, name)} />
        </div>
      ))}
      {loaded && <PreviewList preview={loaded.preview} isWatched={isWatched} chosen={chosen} onChoose={setChosen} />}
    </Dialog>
  );
}
