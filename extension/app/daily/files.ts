import { declaredEncoding, decodePage } from '../../../shared/html/decode.ts';
import { sanitizeFragment } from '../../../shared/html/sanitize.ts';
import { isWebUrl } from '../../../shared/net/address.ts';
import { kindOfFile, parseConfig, writeStanza } from '../../../shared/pluck/config.ts';
import { starterTemplate } from '../../../shared/pluck/output/daily-html.ts';
import { encodeOutput } from '../../../shared/pluck/output/encode-output.ts';
import { EXPORTS } from '../../../shared/pluck/output/exports.ts';
import { renderTemplate } from '../../../shared/pluck/output/fill-template.ts';
import { fieldsOf, parseTemplate, shownTargets } from '../../../shared/pluck/output/parse-template.ts';
import { count } from '../../../shared/text/format.ts';
import { decodeUserFile } from '../../../shared/text/user-file.ts';
import { Trouble } from '../../../shared/trouble.ts';
import { pluckService } from '../../messages/services.ts';
import { listPlucks, putPlucks, type StoredTarget } from '../../storage/pluck/plucks.ts';
import type { Menu } from '../../ui/controls/menu.tsx';
import { chooseFile, saveFile } from '../../ui/files.ts';
import { toast } from '../../ui/toast.tsx';
import { goTo } from '../route.ts';
import { type DailyTemplate, DEFAULT_INTERVAL_MS, dailyTemplate } from './settings.ts';

export interface FilledTemplate {
  readonly text: string;
  readonly isMarkup: boolean;
  /** The names of the targets that it shows. */
  readonly shown: ReadonlySet<string>;
}

const targetsOf = (plucks: readonly StoredTarget[]): StoredTarget['target'][] => plucks.map(({ target }) => target);

export async function fillTemplate(
  { file, text }: DailyTemplate,
  plucks: readonly StoredTarget[],
  onFault?: (fault: unknown) => void,
): Promise<FilledTemplate> {
  const template = parseTemplate(text, file, targetsOf(plucks), '', onFault);
  const filled = await renderTemplate(template, {
    results: new Map(plucks.map(({ target, result }) => [target.name, result])),
    now: Date.now(),
    sanitize: async (markup, base) => sanitizeFragment(window, markup, base),
  });
  return {
    text: filled,
    isMarkup: template.isMarkup,
    shown: shownTargets(template),
  };
}

/** A template is stored as text, and may still declare the charset of the file that it came from. */
async function saveAsDeclared(file: string, text: string): Promise<void> {
  const encoding = declaredEncoding(new TextEncoder().encode(text), '') || 'UTF-8';
  saveFile(file, (await encodeOutput(text, { encoding, isMarkup: true })) as BlobPart);
}

function writeConfig(plucks: readonly StoredTarget[]): string {
  const stanzas = plucks.map(({ target, rendered, steps, login }) => {
    const notes = [
      steps?.some(({ secret }) => secret) && '# Secrets are not exported. Write each in place of (secret).\n',
      login && '# Passwords are not exported. Add the user and pass lines.\n',
    ];
    return (
      notes.filter(Boolean).join('') +
      writeStanza({ ...target, fields: target.fields ?? fieldsOf(target) }, { rendered, steps })
    );
  });
  return ['# Run it with: sitewake pluck -c webpluck.conf\n', ...stanzas].join('\n');
}

/** A target of the same name is replaced. */
export async function importConfig(): Promise<void> {
  const file = await chooseFile();
  if (!file) return;
  if (kindOfFile(decodePage(file.bytes).text) === 'template') {
    const advice =
      'Import the configuration, usually webpluck.conf, and then choose "Import webpluck template" under ⋯.';
    throw new Trouble('bad-file', `${file.name} is a webpluck template, which names no pages. ${advice}`);
  }
  const stanzas = parseConfig(decodeUserFile(file.bytes, file.name), file.name);
  if (stanzas.length === 0) throw new Trouble('no-targets', `${file.name} has no targets.`);
  const before = await listPlucks();
  const byName = new Map(before.map((pluck) => [pluck.target.name.toLowerCase(), pluck]));
  const imported = stanzas.map(({ target, login: { user, password = '' }, line, ...loading }, index): StoredTarget => {
    const old = byName.get(target.name.toLowerCase());
    const kept =
      old?.target.url === target.url && (!user || user === old.login?.user)
        ? old
        : { id: old?.id, order: old?.order, login: undefined };
    return {
      intervalMs: isWebUrl(target.url) ? DEFAULT_INTERVAL_MS : 0,
      ...kept,
      id: kept.id ?? crypto.randomUUID(),
      order: kept.order ?? Date.now() + index,
      target,
      steps: undefined,
      ...loading,
      // Steps act in the user's name, so they wait until the user asks.
      ...(loading.steps && { intervalMs: 0, dueAt: undefined }),
      login: user ? { user, password } : kept.login,
    };
  });
  const ids = imported.map(({ id }) => id);
  const replaced = before.filter(({ id }) => ids.includes(id));
  await putPlucks(imported);
  const note = replaced.length > 0 ? `, replacing ${replaced.length} of the same name` : '';
  toast(`Imported ${count(ids.length, 'target')}${note}.`, () => putPlucks(replaced, ids));
  await pluckService.refresh(imported.filter(({ steps }) => !steps).map(({ id }) => id));
}

export async function replaceTemplate(changes: Partial<DailyTemplate>, message: string): Promise<void> {
  const before = await dailyTemplate.get();
  await dailyTemplate.set({ ...before, ...changes });
  toast(message, () => dailyTemplate.set(before));
}

export async function importTemplate(): Promise<void> {
  const file = await chooseFile();
  if (!file) return;
  const { text } = decodePage(file.bytes);
  if (kindOfFile(text) === 'configuration') {
    const advice = 'Choose "Import webpluck configuration" under ⋯ on the Daily page.';
    throw new Trouble('bad-file', `${file.name} is a webpluck configuration, not a template. ${advice}`);
  }
  await replaceTemplate({ file: file.name, text }, `Imported ${file.name}.`);
  goTo('daily', 'template');
}

export function exportMenu(plucks: readonly StoredTarget[], template: DailyTemplate, since: number): Menu {
  const saveFilled = async (): Promise<void> =>
    saveAsDeclared(template.file.replace(/^[^.]*/, 'daily'), (await fillTemplate(template, plucks)).text);
  return [
    Object.entries(EXPORTS).map(([suffix, { label, write }]) => ({
      label,
      run: () => saveFile(`daily.${suffix}`, write(plucks, Date.now(), since)),
    })),
    template.text ? [{ label: 'My template, filled in', run: saveFilled }] : [],
    [
      { label: 'webpluck configuration', run: () => saveFile('webpluck.conf', writeConfig(plucks)) },
      {
        label: 'webpluck template',
        run: () => saveAsDeclared(template.file, template.text || starterTemplate(targetsOf(plucks))),
      },
    ],
  ];
}
