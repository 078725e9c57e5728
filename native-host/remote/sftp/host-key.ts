import { Trouble } from '../../../shared/trouble.ts';
import { explain } from '../../files/system-error.ts';
import type { LoginDialog } from '../interface/file-system.ts';
import type { SshDestination } from './destination.ts';
import { addKnownKey, type KnownKey, keyFingerprintOf, keyTypeOf, readKnownKeys } from './known-hosts.ts';

/** Decides whether a server's key is to be trusted, for all the connections of one run. */
export class HostKeyCheck {
  /** The keys that did not match the pin. It may be that of another of the server's keys. */
  readonly unpinned: Buffer[] = [];
  #trusted?: Buffer;

  private constructor(
    private readonly destination: SshDestination,
    private readonly known: readonly KnownKey[],
    private readonly pin: string | undefined,
    private readonly dialog: LoginDialog,
  ) {}

  static async load(destination: SshDestination, pin: string | undefined, dialog: LoginDialog): Promise<HostKeyCheck> {
    const { knownAs, knownHostsFiles } = destination;
    const known = await readKnownKeys([...knownHostsFiles.own, ...knownHostsFiles.system], knownAs);
    return new HostKeyCheck(destination, known, pin?.replace(/^(?:sha256:)?([^=]*)=*$/i, 'SHA256:$1'), dialog);
  }

  /** A server has several keys and shows the first kind that we ask for, so the kinds that we know go first. */
  rankAlgorithms(algorithms: readonly string[]): string[] {
    const typeOf = (algorithm: string): string => algorithm.replace(/^rsa-sha2-\d+$/, 'ssh-rsa');
    const isKnown = (name: string): boolean => this.known.some(({ marker, type }) => !marker && type === typeOf(name));
    return algorithms
      .filter((name) => !this.unpinned.some((key) => keyTypeOf(key) === typeOf(name)))
      .sort((a, b) => Number(isKnown(b)) - Number(isKnown(a)));
  }

  /** Whether this key has been verified in this run. */
  isVerified(key: Buffer): boolean {
    return this.#trusted?.equals(key) ?? false;
  }

  /** Throws unless the key is trusted. */
  async verify(key: Buffer): Promise<void> {
    if (this.isVerified(key)) return;
    const { knownAs } = this.destination;
    const shown = describeKey(key);
    if (this.#trusted)
      throw new Trouble('host-key-changed', `The key of ${knownAs} changed during the run, to ${shown}.`);
    const revoked = this.known.find((entry) => entry.marker === '@revoked' && entry.key.equals(key));
    if (revoked) {
      throw new Trouble(
        'host-key-changed',
        `The key of ${knownAs} is revoked in ${revoked.file}, line ${revoked.line}.`,
      );
    }
    if (this.pin && this.pin !== keyFingerprintOf(key)) {
      this.unpinned.push(key);
      const keys = this.unpinned.map(describeKey).join(' and ');
      throw new Trouble('host-key-changed', `The key of ${knownAs} is not the pinned one. The server shows ${keys}.`);
    }
    const entries = this.known.filter(({ marker }) => !marker);
    if (!entries.some((entry) => entry.key.equals(key))) {
      const old = entries.find(({ type }) => type === keyTypeOf(key)) ?? (this.pin ? undefined : entries[0]);
      if (old) throw changedKey(knownAs, shown, old);
      if (!this.pin) await this.#acceptNew(key);
    }
    this.#trusted = key;
  }

  async #acceptNew(key: Buffer): Promise<void> {
    const { knownAs, onUnknownKey, knownHostsFiles, hashesKnownHosts, mayPrompt } = this.destination;
    const certificates = this.known.some(({ marker }) => marker === '@cert-authority')
      ? ' Sitewake does not check host certificates.'
      : '';
    const facts = `${knownAs} is not a known host.${certificates} Its key is ${describeKey(key)}.`;
    const question = `${facts}\nTrust it, if the server's owner confirms that fingerprint?`;
    const isAccepted =
      onUnknownKey === 'accept' || (onUnknownKey === 'ask' && mayPrompt && (await this.dialog.confirm?.(question)));
    if (!isAccepted) throw new Trouble('unknown-host-key', facts);
    const [file] = knownHostsFiles.own;
    if (!file) return;
    await addKnownKey(file, knownAs, key, { hashed: hashesKnownHosts }).then(
      () => this.dialog.warn?.(`Added the key of ${knownAs} to ${file}.`),
      (error) => this.dialog.warn?.(`The key of ${knownAs} could not be remembered. ${explain(error, file)}`),
    );
  }
}

function describeKey(key: Buffer): string {
  return `${keyTypeOf(key)} ${keyFingerprintOf(key)}`;
}

function changedKey(name: string, shown: string, { file, line }: KnownKey): Trouble {
  return new Trouble(
    'host-key-changed',
    `The key of ${name} has changed, so someone may be posing as it. It is now ${shown}, not that in ${file}, line ${line}. ` +
      `If the server's owner confirms the change, remove the old key: ssh-keygen -f "${file}" -R "${name}"`,
  );
}
