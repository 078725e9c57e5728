import type { VNode } from 'preact';
import { fieldHue } from './field-hue.ts';

/** The skips and leftovers of tags that the builder writes. They are dimmed, so that what matters stands out. */
const FILLER = String.raw`\(\?:\(\?![^()]*\)\.\)\*\?|\[\^[^\]]{1,4}\]\*|\\b|\\s\*?|\.\*\?`;
const TOKEN = new RegExp(
  String.raw`(${FILLER})|\(\?[:>=]|\)\??|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|(\((?:\?P?[<'](\w+)[>']|(?!\?)))|.`,
  'gs',
);

function coloured(regex: string, fields: readonly string[], faultAt: number): VNode[] {
  const open: (string | undefined)[] = [];
  let groups = 0;
  return Array.from(regex.matchAll(TOKEN), ({ 0: token, 1: filler, 2: captures, 3: name, index }) => {
    if (captures) open.push(name ?? fields[groups] ?? '');
    else if (token.startsWith('(') && !filler) open.push(undefined);
    if (captures) groups++;
    const field = open.findLast((each) => each !== undefined);
    if (token.startsWith(')')) open.pop();
    const isFault = faultAt >= index && faultAt < index + token.length;
    const kind = isFault
      ? 'fault'
      : field !== undefined
        ? 'group'
        : filler || /^[()]/.test(token)
          ? 'filler'
          : 'literal';
    return (
      <span key={index} class={kind} style={field === undefined ? undefined : { '--hue': fieldHue(fields, field) }}>
        {token}
      </span>
    );
  });
}

interface RegexEditorProps {
  readonly value: string;
  readonly fields: readonly string[];
  readonly error?: string;
  onChange(regex: string): void;
}

/** A plain text area over a coloured copy of its text. A regex is one line, as in a configuration file. */
export function RegexEditor({ value, fields, error = '', onChange }: RegexEditorProps): VNode {
  const faultAt = Number(/at character (\d+)/.exec(error)?.[1] ?? 0) - 1;
  return (
    <div class="regex-editor">
      <pre aria-hidden="true">{coloured(value, fields, faultAt)} </pre>
      <textarea
        aria-label="Regex"
        aria-invalid={error !== ''}
        placeholder="Or type: <h2>(?<title>.*?)</h2>"
        spellcheck={false}
        rows={1}
        value={value}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        onInput={({ currentTarget }) => onChange(currentTarget.value.replace(/\n+$/, '').replaceAll('\n', '\\n'))}
      />
    </div>
  );
}
