import { signal } from '@preact/signals';
import { askHost } from '../messages/host.ts';

const STORAGE_KEY = 'typed-command';
/** Not inside a quoted path, such as `'/home/ann/my sitewake notes'`. */
const COMMAND = /(?<=^|[\s"“`(])sitewake(?= [a-z]{3,})(?<!'\/[^'\n]*)/g;
/** Works in Sitewake's folder, however it was installed. */
const IN_OWN_FOLDER = 'node dist/host/sitewake.js';

/** Remembered, because a command is most needed when the host no longer answers. */
const known = signal(localStorage.getItem(STORAGE_KEY));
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
  return known.value !== null;
}

/** `text` with each `sitewake VERB` spelled as it works on this computer. After `npm start` there is no `sitewake`. */
export function withTypedCommand(text: string, { saysWhere = true } = {}): string {
  if (text.search(COMMAND) < 0) return text;
  learnCommand();
  const spelled = text.replace(COMMAND, () => known.value ?? IN_OWN_FOLDER);
  return isCommandKnown() || !saysWhere ? spelled : `${spelled} (The command works in Sitewake’s folder.)`;
}
