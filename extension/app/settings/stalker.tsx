import { FileUp, Save } from 'lucide-preact';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ignoreLines } from '../../../shared/map/ignore.ts';
import { count } from '../../../shared/text/format.ts';
import { decodeUserFile } from '../../../shared/text/user-file.ts';
import { ignoreFile, shoutBanner } from '../../storage/stalker-settings.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox, InputField } from '../../ui/controls/field.tsx';
import { chooseFile, saveFile } from '../../ui/files.ts';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { toast } from '../../ui/toast.tsx';

export function StalkerSection(): VNode | null {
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
      <InputField
        label="IGNORE.TXT"
        hint="One item a line. The Crawler skips every address that contains one."
        rows={5}
        spellcheck={false}
        placeholder={'ads.example.org\nexample.org/archive/\n.pdf'}
        value={text}
        onChange={write}
      />
      <div class="row">
        <div class="grow" style={{ minWidth: 'fit-content' }}>
          <Checkbox label="Use IGNORE.TXT" checked={on} onChange={(on) => ignoreFile.set({ on, text })} />
        </div>
        <Button icon={FileUp} label="Import IGNORE.TXT" onClick={importFile} />
        <Button
          icon={Save}
          label="Save a copy"
          disabled={!text.trim()}
          onClick={() => saveFile('IGNORE.TXT', text, 'text/plain')}
        />
      </div>
      <Checkbox
        label="Show a page's shout as a banner, on sites that Sitewake has access to"
        checked={banner}
        onChange={shoutBanner.set}
      />
    </>
  );
}
