import type { VNode } from 'preact';
import { withTargetRenamed } from '../../../shared/pluck/output/parse-template.ts';
import { headingOf } from '../../../shared/pluck/output/shown-stories.ts';
import { TARGET_NAME } from '../../../shared/pluck/target.ts';
import { MINUTE } from '../../../shared/text/duration.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { changePlucks, dueAfter, listPluckRows, type StoredTarget } from '../../storage/pluck/plucks.ts';
import { Field, InputField, MoreOptions } from '../../ui/controls/field.tsx';
import { IntervalSelect } from '../../ui/controls/interval-select.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { useForm } from '../../ui/hooks/use-form.ts';
import { filtersOf, KeywordFields, keywordsOf } from './keyword-fields.tsx';
import { dailyTemplate } from './settings.ts';

export function TargetDialog({ pluck, onClose }: { pluck: StoredTarget; onClose(): void }): VNode {
  const { id, target, login, result } = pluck;
  const { values, bind } = useForm({
    title: headingOf(target),
    keywords: keywordsOf(target),
    intervalMs: pluck.intervalMs,
    name: target.name,
    user: login?.user ?? '',
    password: login?.password ?? '',
  });

  async function save(): Promise<void> {
    const { title, keywords, intervalMs, user, password } = values;
    const name = values.name.trim();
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
    const template = await dailyTemplate.get();
    const text = name === target.name ? template.text : withTargetRenamed(template.text, target.name, name);
    if (text !== template.text) await dailyTemplate.set({ ...template, text });
  }

  return (
    <Dialog title={headingOf(target)} submit={{ label: 'Save', run: save }} onClose={onClose}>
      <InputField label="Heading" autocomplete="off" {...bind('title')} />
      <Field label="Refresh">
        <IntervalSelect shortest={5 * MINUTE} never="Only when I ask" {...bind('intervalMs')} />
      </Field>
      <KeywordFields {...bind('keywords')} />
      <MoreOptions title="Name and login">
        <InputField label="Name" hint="What templates and the command call it." autocomplete="off" {...bind('name')} />
        <InputField
          label="User"
          hint="Only for sites that make the browser ask. Your ordinary sign-ins work as they are."
          autocomplete="off"
          {...bind('user')}
        />
        <InputField label="Password" type="password" autocomplete="off" {...bind('password')} />
      </MoreOptions>
    </Dialog>
  );
}
