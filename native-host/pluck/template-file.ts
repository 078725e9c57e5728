import { decodePage } from '../../shared/html/decode.ts';
import { kindOfFile } from '../../shared/pluck/config.ts';
import { encodeOutput } from '../../shared/pluck/output/encode-output.ts';
import { renderTemplate } from '../../shared/pluck/output/fill-template.ts';
import { parseTemplate, shownTargets } from '../../shared/pluck/output/parse-template.ts';
import type { TargetWithResult } from '../../shared/pluck/result.ts';
import type { PluckTarget } from '../../shared/pluck/target.ts';
import { Trouble } from '../../shared/trouble.ts';

export type Render = (all: readonly TargetWithResult[]) => Promise<string | Uint8Array>;

async function sanitize(markup: string, base: string): Promise<string> {
  const [{ sanitizeFragment }, { jsdomWindow }] = await Promise.all([
    import('../../shared/html/sanitize.ts'),
    import('../notify/jsdom-window.ts'),
  ]);
  return sanitizeFragment(await jsdomWindow(), markup, base);
}

/** Throws at once for a faulty template. The output keeps the template's charset, since the rest must stay as it is. */
export function openTemplate(
  bytes: Uint8Array,
  file: string,
  targets: readonly PluckTarget[],
  output: string | undefined,
  warn: (text: string) => void,
): Render {
  const { text, encoding } = decodePage(bytes);
  if (kindOfFile(text) === 'configuration') {
    throw new Trouble('bad-file', `${file} is a configuration. Give it with -c, and a file with <pluck> tags with -t.`);
  }
  const template = parseTemplate(text, file, targets, output);
  const shown = shownTargets(template);
  const missing = targets.flatMap(({ name }) => (shown.has(name) ? [] : name));
  if (missing.length > 0) {
    const verb = missing.length === 1 ? 'is' : 'are';
    warn(
      `${missing.join(', ')} ${verb} not in the template ${file}. To show a target, add <pluck name=NAME>…</pluck>.`,
    );
  }
  return async (all) => {
    const results = new Map(all.map(({ target, result }) => [target.name, result]));
    const filled = await renderTemplate(template, { results, now: Date.now(), sanitize });
    return encodeOutput(filled, {
      encoding,
      isMarkup: template.isMarkup,
      hasBom: bytes.subarray(0, 3).join() === '239,187,191',
    });
  };
}
