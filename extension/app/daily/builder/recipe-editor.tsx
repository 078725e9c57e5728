import { Plus, X } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Recipe } from '../../../../shared/pluck/target.ts';
import { Field } from '../../../ui/field.tsx';
import { IconButton } from '../../../ui/icon-button.tsx';
import { RegexEditor } from './regex-editor.tsx';
import type { DraftControls, RecipeKind } from './use-draft.ts';

const METHODS: Readonly<Record<RecipeKind, string>> = { regex: 'Regex', selector: 'CSS selector', page: 'Whole page' };

const asName = (text: string): string => text.replace(/[^\p{L}\p{N}_]/gu, '');

function SelectorEditor({ recipe, onChange }: { recipe: Recipe; onChange(changes: Recipe): void }): VNode {
  const { selector = '', parts = [] } = recipe;
  return (
    <>
      <input
        class="code"
        aria-label="Selector"
        placeholder="article h2"
        spellcheck={false}
        value={selector}
        onInput={({ currentTarget }) => onChange({ selector: currentTarget.value })}
      />
      {parts.map((part, index) => {
        const change = (changes: Partial<typeof part>): void =>
          onChange({ parts: parts.with(index, { ...part, ...changes }) });
        return (
          <div key={index} class="row part">
            <input
              class="code"
              aria-label="Field name"
              size={9}
              value={part.name}
              onInput={({ currentTarget }) => change({ name: asName(currentTarget.value) })}
            />
            <input
              class="code grow"
              aria-label={`Where ${part.name} is`}
              placeholder="The item's text. Or: a@href"
              spellcheck={false}
              value={part.from}
              onInput={({ currentTarget }) => change({ from: currentTarget.value })}
            />
            <IconButton
              icon={X}
              label={`Remove ${part.name}`}
              onClick={() => onChange({ parts: parts.toSpliced(index, 1) })}
            />
          </div>
        );
      })}
      <button
        type="button"
        class="quiet"
        onClick={() =>
          onChange({
            parts: [...parts, { name: ['title', 'url'][parts.length] ?? `field${parts.length + 1}`, from: '' }],
          })
        }
      >
        <Plus size={16} />
        Add a field
      </button>
    </>
  );
}

/** The expression, for those who want to see or write it. `onRegex` is told when they type one. */
export function RecipeEditor({ controls, onRegex }: { controls: DraftControls; onRegex(): void }): VNode {
  const { draft, matches, recipe } = controls;
  const change = (changes: Recipe): void => controls.type({ recipe: { ...draft.recipe, ...changes } });
  const hasUnnamed = recipe.fields !== undefined || matches.fields.includes('field1');
  return (
    <section class="recipe" aria-label="How the items are found">
      <div class="row">
        {Object.entries(METHODS).map(([method, label]) => (
          <button
            key={method}
            type="button"
            class="quiet"
            aria-pressed={method === draft.method}
            onClick={() => controls.choose(method as RecipeKind)}
          >
            {label}
          </button>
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
        <Field label="Names of the groups">
          <input
            class="code"
            placeholder="title:url"
            value={recipe.fields?.join(':')}
            onInput={({ currentTarget }) => change({ fields: currentTarget.value.split(':').map(asName) })}
          />
        </Field>
      )}
      {draft.method === 'selector' && <SelectorEditor recipe={recipe} onChange={change} />}
      {matches.error && (
        <p class="notice bad" role="alert">
          {matches.error}
        </p>
      )}
    </section>
  );
}
