import { ArrowLeft } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { starterTemplate } from '../../../shared/pluck/output/daily-html.ts';
import { fieldsOf } from '../../../shared/pluck/output/parse-template.ts';
import { listPlucks, PLUCKS } from '../../storage/pluck/plucks.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/field.tsx';
import { useLoaded } from '../../ui/hooks/use-loaded.ts';
import { hrefTo } from '../route.ts';
import { importTemplate, replaceTemplate } from './files.ts';
import { dailyTemplate } from './settings.ts';
import { TemplatePreview } from './template-preview.tsx';

export function TemplateEditor(): VNode | undefined {
  const plucks = useLoaded([PLUCKS], listPlucks);
  const stored = useLoaded(['settings'], dailyTemplate.get);
  // While the user types, what is stored lags behind.
  const [typed, setTyped] = useState<string>();
  if (!plucks || !stored) return undefined;
  const starter = (): string => starterTemplate(plucks.map(({ target }) => target));
  const startOver = (): unknown => replaceTemplate({ file: 'template.html', text: starter() }, 'Started over.');
  const template = { ...stored, text: typed ?? (stored.text || starter()) };

  function onInput(text: string): Promise<void> {
    setTyped(text);
    return dailyTemplate.set({ ...template, text });
  }

  return (
    <div class="template-editor">
      <header class="row">
        <a class="button quiet" href={hrefTo('daily')}>
          <ArrowLeft size={16} />
          Daily
        </a>
        <h1 class="grow">Template</h1>
        <Checkbox
          label="Use as my Daily page"
          checked={stored.shown}
          onChange={(shown) => dailyTemplate.set({ ...template, shown })}
        />
        <Button label="Import" onClick={importTemplate} />
        <Button label="Start over" onClick={startOver} />
      </header>
      <div class="stack">
        <textarea
          aria-label="Template"
          spellcheck={false}
          value={template.text}
          onInput={({ currentTarget }) => onInput(currentTarget.value)}
          onBlur={() => dailyTemplate.get().then(() => setTyped(undefined))}
        />
        <details>
          <summary>What you can write</summary>
          <p class="hint">
            What stands between <code>&lt;pluck name=…&gt;</code> and <code>&lt;/pluck&gt;</code> is repeated for each
            item, with its field names replaced. The tag also takes <code>limit=5</code>, <code>item=1</code>,{' '}
            <code>size=40</code>, <code>if_changed=72</code> (hours) and <code>raw=FIELD</code>. The times are{' '}
            <code>_checked_</code>, <code>_retrieved_</code> and <code>_updated_</code>.
          </p>
          {plucks.map(({ id, target }) => (
            <p key={id} class="hint">
              <code>name={target.name}</code> has {fieldsOf(target)?.join(', ') || 'no fields'}
            </p>
          ))}
        </details>
      </div>
      <TemplatePreview template={template} plucks={plucks} />
    </div>
  );
}
