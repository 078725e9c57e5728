import { signal } from '@preact/signals';
import { namesCommand, spellCommands } from '../../shared/text/command.ts';
import { askHost } from '../messages/host.ts';

const STORAGE_KEY = 'typed-command';

/** Remembered, because a command is most needed when the host no longer answers. */
const known = signal(localStorage.getItem(STORAGE_KEY) ?? undefined);
let asking: Promise<void> | undefined;

/** Asks the host how it is started. Without `again`, a page asks only once. */
export function learnCommand({ again = false } = {}): void {
  if (asking && !again) return;
  asking = askHost('host.command', {}).then(
    (command) => {
      localStorage.setItem(STORAGE_KEY, command);
      known.value = command;
    },
    () => undefined,
  );
}

/** False until a host has answered. Commands then work only in Sitewake's folder. */
export function isCommandKnown(): boolean {
  return known.value !== undefined;
}

/** `text` with each `sitewake VERB` spelled as it works on this computer. */
export function withTypedCommand(text: string, { saysWhere = true } = {}): string {
  if (!namesCommand(text)) return text;
  learnCommand();
  return spellCommands(text, known.value, { saysWhere });
}
