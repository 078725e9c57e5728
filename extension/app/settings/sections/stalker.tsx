import { FileUp, Save } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ignoreLines } from '../../../../shared/map/ignore.ts';
import { count } from '../../../../shared/text/format.ts';
import { decodeUserFile } from '../../../../shared/text/user-file.ts';
import { ignoreFile, shoutBanner } from '../../../storage/stalker-settings.ts';
import { Checkbox, Field } from '../../../ui/field.tsx';
import { chooseFile, saveFile } from '../../../ui/files.ts';
import { toast } from '../../../ui/toast.tsx';
import { useLoaded } from '../../../ui/use-loaded.ts';
import type { SettingsSection } from '../section.ts';

function Content(): VNode | null {
  const stored = useLoaded(['settings'], () => Promise.all([ignoreFile.get(), shoutBanner.get()]));
  /** The text being typed, which may not be stored yet. */
  const [draft, setDraft] = useState<string>();
  useEffect(() => {
    if (draft === stored?.[0].text) setDraft(undefined);
  }, [draft, stored]);
  if (!stored) return null;
  const [{ on, text: storedText }, banner] = stored;
  const text = draft ?? storedText;

  function write(text: string): Promise<void> {
    setDraft(text);
    return ignoreFile.set({ on, text });
  }

  async function importFile(): Promise<void> {
    const file = await chooseFile('.txt');
    if (!file) return;
    const had = ignoreLines(text);
    const lines = [...new Set([...had, ...ignoreLines(decodeUserFile(file.bytes, file.name))])];
    await write(lines.join('\n'));
    toast(`Added ${count(lines.length - new Set(had).size, 'line')} from ${file.name}.`, () => write(text));
  }

  return (
    <>
      <Field label="IGNORE.TXT" hint="One item a line. The Crawler skips every address that contains one.">
        <textarea
          rows={5}
          spellcheck={false}
          placeholder={'ads.example.org\nexample.org/archive/\n.pdf'}
          value={text}
          onInput={(event) => write(event.currentTarget.value)}
        />
      </Field>
      <div class="row">
        <div class="grow" style={{ minWidth: 'fit-content' }}>
          <Checkbox label="Use IGNORE.TXT" checked={on} onChange={(on) => ignoreFile.set({ on, text })} />
        </div>
        <button type="button" onClick={importFile}>
          <FileUp size={16} />
          Import IGNORE.TXT
        </button>
        <button type="button" disabled={!text.trim()} onClick={() => saveFile('IGNORE.TXT', text, 'text/plain')}>
          <Save size={16} />
          Save a copy
        </button>
      </div>
      <Checkbox
        label="Show a page's shout as a banner, on sites that Sitewake has access to"
        checked={banner}
        onChange={shoutBanner.set}
      />
    </>
  );
}

export const section: SettingsSection = { title: 'Stalker', order: 50, Content };
