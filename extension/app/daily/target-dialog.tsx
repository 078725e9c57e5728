import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { headingOf } from '../../../shared/pluck/output/shown-stories.ts';
import { TARGET_NAME } from '../../../shared/pluck/target.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { changePlucks, dueAfter, listPluckRows, type Pluck } from '../../storage/pluck/plucks.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { IntervalSelect } from '../../ui/interval-select.tsx';
import { filtersOf, KeywordFields, keywordsOf } from './keyword-fields.tsx';

export function TargetDialog({ pluck, onClose }: { pluck: Pluck; onClose(): void }): VNode {
  const { id, target, login, result } = pluck;
  const [texts, setTexts] = useState({ title: headingOf(target), name: target.name, user: '', password: '', ...login });
  const [keywords, setKeywords] = useState(keywordsOf(target));
  const [intervalMs, setIntervalMs] = useState(pluck.intervalMs);
  const input = (key: 'title' | 'name' | 'user' | 'password'): VNode => (
    <input
      {...(key === 'password' ? { type: 'password' } : { type: 'text' })}
      autocomplete="off"
      value={texts[key]}
      onInput={({ currentTarget }) => setTexts({ ...texts, [key]: currentTarget.value })}
    />
  );

  async function save(): Promise<void> {
    const { title, user, password } = texts;
    const name = texts.name.trim();
    if (!TARGET_NAME.test(name)) throw new Trouble('bad-name', 'A name has only letters, digits, - and _.');
    const others = (await listPluckRows()).filter((row) => row.id !== id);
    if (others.some((row) => row.target.name.toLowerCase() === name.toLowerCase())) {
      throw new Trouble('bad-name', `Another target is already named ${name}.`);
    }
    await changePlucks([id], (row) => ({
      target: { ...row.target, name, title: title.trim(), ...filtersOf(keywords) },
      intervalMs,
      dueAt: dueAfter(result?.checked ?? 0, intervalMs),
      login: user ? { user, password } : undefined,
    }));
  }

  return (
    <Dialog title={headingOf(target)} submit={{ label: 'Save', run: save }} onClose={onClose}>
      <Field label="Heading">{input('title')}</Field>
      <Field label="Refresh">
        <IntervalSelect value={intervalMs} shortest={5 * MINUTE} never="Only when I ask" onChange={setIntervalMs} />
      </Field>
      <KeywordFields value={keywords} onChange={setKeywords} />
      <details>
        <summary>Name and login</summary>
        <div class="stack daily-more">
          <Field label="Name" hint="What templates and the command call it.">
            {input('name')}
          </Field>
          <Field label="User" hint="Only for sites that make the browser ask. Your ordinary sign-ins work as they are.">
            {input('user')}
          </Field>
          <Field label="Password">{input('password')}</Field>
        </div>
      </details>
    </Dialog>
  );
}
