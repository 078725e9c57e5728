import { Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Recipe } from '../../../../shared/pluck/target.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { Input, InputField } from '../../../ui/controls/field.tsx';
import { Notice } from '../../../ui/notice.tsx';
import { RegexEditor } from './regex-editor.tsx';
import type { DraftControls, RecipeKind } from './use-draft.ts';

const METHODS: Readonly<Record<RecipeKind, string>> = { regex: 'Regex', selector: 'CSS selector', page: 'Whole page' };

const asName = (text: string): string => text.replace(/[^\p{L}\p{N}_]/gu, '');

function SelectorEditor({ recipe, onChange }: { recipe: Recipe; onChange(changes: Recipe): void }): VNode {
  const { selector = '', parts = [] } = recipe;
  const nextName = ['title', 'url'][parts.length] ?? `field${parts.length + 1}`;
  const addField = (): void => onChange({ parts: [...parts, { name: nextName, from: '' }] });
  return (
    <>
      <Input
        class="code"
        aria-label="Selector"
        placeholder="article h2"
        spellcheck={false}
        value={selector}
        onChange={(selector) => onChange({ selector })}
      />
      {parts.map((part, index) => {
        const change = (changes: Partial<typeof part>): void =>
          onChange({ parts: parts.with(index, { ...part, ...changes }) });
        return (
          <div key={index} class="row">
            <Input
              class="code"
              aria-label="Field name"
              size={9}
              value={part.name}
              onChange={(text) => change({ name: asName(text) })}
            />
            <Input
              class="code grow"
              aria-label={`Where ${part.name} is`}
              placeholder="The item's text. Or: a@href"
              spellcheck={false}
              value={part.from}
              onChange={(from) => change({ from })}
            />
            <IconButton
              icon={X}
              label={`Remove ${part.name}`}
              onClick={() => onChange({ parts: parts.toSpliced(index, 1) })}
            />
          </div>
        );
      })}
      <Button icon={Plus} label="Add a field" class="quiet" onClick={addField} />
    </>
  );
}

/** The expression, for those who want to see or write it. `onRegex` is told when they type one. */
export function RecipeEditor({ controls, onRegex }: { controls: DraftControls; onRegex(): void }): VNode {
  const { draft, matches, recipe } = controls;
  const change = (changes: Recipe): void => controls.type({ recipe: { ...draft.recipe, ...changes } });
  const hasUnnamed = recipe.fields !== undefined || matches.fields.includes('field1');
  return (
    <section class="recipe stack" aria-label="How the items are found">
      <div class="row">
        {Object.entries(METHODS).map(([method, label]) => (
          <Button
            key={method}
            label={label}
            class="quiet"
            aria-pressed={method === draft.method}
            onClick={() => controls.choose(method as RecipeKind)}
          />
        ))}
      </div>
      {draft.method === 'regex' && (
        <RegexEditor
          value={recipe.regex ?? ''}
          fields={matches.fields}
          error={matches.error}
          onChange={(regex) => {
            change({ regex });
            onRegex();
          }}
        />
      )}
      {draft.method === 'regex' && hasUnnamed && (
        <InputField
          label="Names of the groups"
          class="code"
          placeholder="title:url"
          value={recipe.fields?.join(':')}
          onChange={(text) => change({ fields: text.split(':').map(asName) })}
        />
      )}
      {draft.method === 'selector' && <SelectorEditor recipe={recipe} onChange={change} />}
      <Notice tone="bad" role="alert" text={matches.error} />
    </section>
  );
}
