import { knownKey, linesOf, OLD_CHARSET, troubleAt } from '../../shared/text/user-file.ts';

const VERBS = {
  MAIN: ['NAME', 'KEY', 'LOG', 'DEBUG_LOG', 'PROXY'],
  HTTP: ['NAME', 'URL', 'PORT', 'LEVEL', 'LOCATION', 'IFMOD', 'IF_MOD', 'TRANSLATE', 'SHORTNAMES', 'EXCLUDE'],
  FTP: [
    ...['NAME', 'URL', 'PORT', 'USER', 'PASSWORD', 'RETRY', 'RETRY_DELAY', 'LIST_DELAY', 'TIMEOUT_DELAY', 'TRANSFER'],
    ...['TLS', 'PIN', 'CHARSET', 'IDENTITY'],
  ],
} as const;

type SectionKind = keyof typeof VERBS;

interface IniSetting {
  readonly verb: string;
  readonly value: string;
  readonly line: number;
}

/** The lines from a `[KIND]` or `[KIND::flag]` to its `[END]`. */
export interface IniSection {
  readonly kind: SectionKind;
  readonly flag?: string;
  readonly line: number;
  readonly settings: IniSetting[];
}

const BLOCK_HEADER = /^\[([^\]]*?)(?:::(.*))?\]\s*(?:[;#].*)?$/;
/** In these lines a semicolon does not start a comment. */
const MAY_HOLD_SEMICOLON = /^(NAME|KEY|PASSWORD|EXCLUDE)\b|\bEXCLUDE\s*=/i;

/** Splits the file into blocks of known verbs. No message quotes a value, which might be a password. */
export function readSections(text: string, file: string): IniSection[] {
  const sections: IniSection[] = [];
  let open: IniSection | undefined;
  // DOS editors end a file with Ctrl-Z.
  for (const { number, text: line } of linesOf(text.replaceAll('\x1a', ''))) {
    if (line === '' || /^[;#]/.test(line)) continue;
    if (!line.startsWith('[')) {
      if (!open) throw troubleAt(file, number, 'this is outside any block. Start one with [MAIN], [HTTP] or [FTP].');
      open.settings.push(readSetting(line, open.kind, file, number));
      continue;
    }
    const [, name, flag] = BLOCK_HEADER.exec(line) ?? [];
    if (name === undefined || /[^:]:[^:]/.test(name)) {
      throw troubleAt(file, number, 'write the start of a block like [FTP] or [FTP::flag].');
    }
    const kind = knownKey(name.trim(), ['MAIN', 'HTTP', 'FTP', 'END'], file, number);
    if (kind === 'END') {
      if (!open) throw troubleAt(file, number, 'this [END] has no block to end.');
      open = undefined;
    } else if (open) {
      break;
    } else {
      open = { kind, flag: flag?.trim(), line: number, settings: [] };
      sections.push(open);
    }
  }
  if (open) throw troubleAt(file, open.line, `this [${open.kind}] block has no [END].`);
  return sections;
}

function readSetting(text: string, kind: SectionKind, file: string, line: number): IniSetting {
  const [, key, rest = ''] = /^([\w -]+?)\s*=\s*(.*)$/s.exec(text) ?? [];
  if (!key) throw troubleAt(file, line, 'write a setting as VERB=value, or start a comment with a semicolon.');
  const verb = knownKey(key, VERBS[kind], file, line);
  const value = MAY_HOLD_SEMICOLON.test(text) ? rest : rest.replace(/(?:(?:^|\s);|\s#\s).*/s, '').trimEnd();
  if (value.includes('\ufffd') && verb !== 'NAME' && verb !== 'KEY') {
    throw troubleAt(file, line, `${verb} ${OLD_CHARSET}`);
  }
  return { verb: verb === 'IF_MOD' ? 'IFMOD' : verb, value, line };
}
