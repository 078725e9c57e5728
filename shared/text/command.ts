/** Not inside a quoted path, such as `'/home/ann/my sitewake notes'`. */
const COMMAND = /(?<=^|[\s"“`(])sitewake(?= [a-z]{3,})(?<!'\/[^'\n]*)/g;
/** Works in Sitewake's folder, however it was installed. */
const IN_OWN_FOLDER = 'node dist/host/sitewake.js';

export function namesCommand(text: string): boolean {
  return text.search(COMMAND) >= 0;
}

/**
 * Starts each `sitewake VERB` with what the host says is `typed` on this computer, since after `npm start` there is no
 * `sitewake`. Without a host, the command works in Sitewake's folder.
 */
export function spellCommands(text: string, typed: string | undefined, { saysWhere = true } = {}): string {
  const spelled = text.replace(COMMAND, () => typed ?? IN_OWN_FOLDER);
  return typed || !saysWhere || spelled === text ? spelled : `${spelled} (The command works in Sitewake’s folder.)`;
}
