import { createPrivateKey } from 'node:crypto';
import { join } from 'node:path';
import ssh2, { type IdentityCallback, type ParsedKey, type SignCallback, type SigningRequestOptions } from 'ssh2';
import { linesOf } from '../../../shared/text/user-file.ts';
import { messageOf, Trouble } from '../../../shared/trouble.ts';
import { tryOrUndefined } from '../../../shared/try-or-undefined.ts';
import { readTextLeniently } from '../../files/read.ts';
import { explain, ifMissing } from '../../files/system-error.ts';
import type { LoginDialog } from '../interface/file-system.ts';
import type { SshDestination } from './destination.ts';
import { userSshFolder } from './ssh-config.ts';

/** A key to log in with. */
export interface SshIdentity {
  readonly name: string;
  /** Undefined when the key turns out to be of no use. */
  publicKey(): Promise<ParsedKey | undefined>;
  /** It is called only once the server has accepted the public key, so no passphrase is asked for in vain. */
  sign(key: ParsedKey, data: Buffer, options: SigningRequestOptions): Promise<Buffer>;
}

interface IdentitySources {
  /** The only key to use. */
  readonly file?: string;
  readonly dialog: LoginDialog;
  /** Hears why a key could not be used, which matters only if the login fails. */
  note(text: string): void;
}

const KEY_VARIABLE = 'SITEWAKE_SSH_KEY';
const USUAL_KEYS = ['id_ed25519', 'id_ecdsa', 'id_rsa'];
export const PROMPT_TRIES = 3;

/** By their text, so that the transfers of one WEBUTIL.INI ask for a passphrase once. */
const unlockedKeys = new Map<string, ParsedKey>();

/** The keys that `ssh` would offer, in its order: those of named files first, and of each the agent's copy. */
export async function findIdentities(destination: SshDestination, sources: IdentitySources): Promise<SshIdentity[]> {
  const { file, note } = sources;
  const fromVariable = process.env[KEY_VARIABLE]?.trim();
  if (fromVariable && !file) return [keyFromText(KEY_VARIABLE, normalizeKeyText(fromVariable), sources)];

  const inAgent = await agentKeys(destination.agent, note);
  const named = file ? [file] : destination.identityFiles;
  const fromFiles: SshIdentity[] = [];
  for (const path of named.length > 0 ? named : USUAL_KEYS.map((name) => join(userSshFolder(), name))) {
    try {
      const text = await readTextLeniently(path).then(normalizeKeyText, named.length > 0 ? undefined : ifMissing);
      if (text === undefined) continue;
      const publicKey =
        parsed(text) ?? embeddedPublicKey(text) ?? parsed(await readTextLeniently(`${path}.pub`).catch(() => ''));
      const at = inAgent.findIndex(({ key }) => publicKey?.getPublicSSH().equals(key.getPublicSSH()));
      fromFiles.push(...(at >= 0 ? inAgent.splice(at, 1) : [keyFromText(path, text, sources, publicKey)]));
    } catch (error) {
      if (file) throw error;
      note(explain(error));
    }
  }
  if (file || destination.identitiesOnly) return fromFiles;
  return named.length > 0
    ? [...fromFiles, ...inAgent]
    : [...fromFiles.filter(isInAgent), ...inAgent, ...fromFiles.filter((each) => !isInAgent(each))];
}

/** Undoes what pasting does to a key: indents, other line ends, and `\n` written out by a CI system. */
function normalizeKeyText(text: string): string {
  return linesOf(text.replace(/(?:\\r)?\\n/g, '\n'))
    .map((line) => line.text)
    .join('\n');
}

function isInAgent(identity: SshIdentity): boolean {
  return 'key' in identity;
}

function parsed(text: string | Buffer, passphrase?: string): ParsedKey | undefined {
  const key = ssh2.utils.parseKey(typeof text === 'string' ? withoutPkcs8(text.trim(), passphrase) : text, passphrase);
  return key instanceof Error ? undefined : key;
}

/** Cloud providers hand out keys in PKCS #8, which `ssh` reads and the library does not. */
function withoutPkcs8(text: string, passphrase?: string): string {
  if (!/^-----BEGIN (ENCRYPTED )?PRIVATE KEY/.test(text)) return text;
  const converted = tryOrUndefined(() => {
    const key = createPrivateKey({ key: text, passphrase: passphrase ?? '' });
    return key.export({ type: key.asymmetricKeyType === 'rsa' ? 'pkcs1' : 'sec1', format: 'pem' });
  });
  return String(converted ?? text).trim();
}

function isLocked(text: string): boolean {
  const outcome = ssh2.utils.parseKey(text.trim());
  return (
    text.includes('BEGIN ENCRYPTED PRIVATE KEY') || (outcome instanceof Error && /passphrase/i.test(outcome.message))
  );
}

/** Empty for a key in another format. */
function openSshBytes(text: string): Buffer {
  return Buffer.from(/-----BEGIN OPENSSH PRIVATE KEY-----([^-]*)/.exec(text)?.[1] ?? '', 'base64');
}

/** OpenSSH's format keeps the public key in clear, after the names of the cipher and of the key derivation. */
function embeddedPublicKey(text: string): ParsedKey | undefined {
  const bytes = openSshBytes(text);
  let at = 'openssh-key-v1\0'.length;
  for (let field = 0; field < 3 && at + 4 <= bytes.length; field++) at += 4 + bytes.readUInt32BE(at);
  return at + 8 < bytes.length ? parsed(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at + 4))) : undefined;
}

function unreadableKey(name: string): Trouble {
  const advice = "Give an Ed25519, ECDSA or RSA key in OpenSSH's format, or add the key to the agent.";
  return new Trouble('bad-key', `${name} is not a private key that Sitewake can read. ${advice}`);
}

/** The library fails on these keys only once it has the passphrase, which would then get the blame. */
function refuseUnopenable(name: string, text: string): void {
  const bytes = openSshBytes(text);
  if (bytes.length > 0 && !embeddedPublicKey(text)) throw unreadableKey(name);
  if (!bytes.subarray(0, 64).includes('chacha20-poly1305')) return;
  const advice = 'Add the key to the agent, or encrypt its file anew with: ssh-keygen -p -Z aes256-ctr -f FILE';
  throw new Trouble('bad-key', `${name} is encrypted with ChaCha20, which Sitewake cannot open. ${advice}`);
}

function keyFromText(
  name: string,
  text: string,
  { dialog, note }: IdentitySources,
  known = embeddedPublicKey(text),
): SshIdentity {
  const plain = parsed(text);
  if (!plain?.isPrivateKey() && !isLocked(text)) throw unreadableKey(name);
  refuseUnopenable(name, text);
  function open(passphrase: string): ParsedKey | undefined {
    const key = parsed(text, passphrase);
    // A PEM file shows the type of its key only when it is opened.
    if (!key && tryOrUndefined(() => createPrivateKey({ key: text, passphrase }))) throw unreadableKey(name);
    return key;
  }
  async function unlock(): Promise<ParsedKey> {
    if (plain) return plain;
    const given = process.env.SITEWAKE_SSH_PASSPHRASE;
    let key = unlockedKeys.get(text) ?? (given ? open(given) : undefined);
    for (let tries = 0; !key && dialog.ask && tries < PROMPT_TRIES; tries++) {
      const typed = await dialog.ask(`${tries > 0 ? 'That is not it. ' : ''}Passphrase of ${name}: `);
      if (!typed) break;
      key = open(typed);
    }
    if (key) {
      unlockedKeys.set(text, key);
      return key;
    }
    const cause = given || dialog.ask ? 'The passphrase does not open' : 'A passphrase is needed for';
    throw new Trouble(
      'bad-key',
      `${cause} ${name}. Add the key to the agent, or put its passphrase in SITEWAKE_SSH_PASSPHRASE.`,
    );
  }
  return {
    name,
    publicKey: async () => known ?? unlock().catch((error) => void note(messageOf(error))),
    sign: async (_key, data, { hash }) => (await unlock()).sign(data, hash),
  };
}

async function agentKeys(
  socket: string | undefined,
  note: IdentitySources['note'],
): Promise<(SshIdentity & { key: ParsedKey })[]> {
  if (!socket) return [];
  const agent = ssh2.createAgent(socket);
  const keys = await new Promise<ParsedKey[]>((resolve) => {
    agent.getIdentities((error, keys = []) => {
      if (error) note(`The agent at ${socket} does not answer.`);
      resolve(keys as ParsedKey[]);
    });
  });
  return keys.map((key) => ({
    name: `the agent's key ${key.comment}`.trim(),
    key,
    publicKey: async () => key,
    sign: (_key, data, options) =>
      new Promise((resolve, reject) => {
        agent.sign(key, data, options, (_error, signature) =>
          signature
            ? resolve(signature)
            : reject(new Trouble('bad-key', `The agent did not sign with its key ${key.comment}.`)),
        );
      }),
  }));
}

/** The library signs late only through an agent, so each key is given to it as an agent with that one key. */
export class SingleKeyAgent extends ssh2.BaseAgent<ParsedKey> {
  constructor(
    private readonly key: ParsedKey,
    private readonly signer: (data: Buffer, options: SigningRequestOptions) => Promise<Buffer>,
  ) {
    super();
  }

  getIdentities(done: IdentityCallback<ParsedKey>): void {
    done(undefined, [this.key]);
  }

  sign(_key: ParsedKey, data: Buffer, options: SigningRequestOptions | SignCallback, done?: SignCallback): void {
    this.signer(data, options as SigningRequestOptions).then((signature) => done?.(undefined, signature), done);
  }
}
