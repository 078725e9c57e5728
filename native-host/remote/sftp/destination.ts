import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import type { SftpServer } from '../../../shared/job/sync-job.ts';
import { troubleAt } from '../../../shared/text/user-file.ts';
import { portNumber } from '../../../shared/text/values.ts';
import { messageOf, Trouble } from '../../../shared/trouble.ts';
import { resolveUserPath } from '../../files/paths.ts';
import { matchesPatterns } from './host-patterns.ts';
import { isKeyword, localUser, readSshConfig, type SshSetting, systemSshFile, userSshFolder } from './ssh-config.ts';

const LOGIN_METHODS = ['publickey', 'keyboard-interactive', 'password'] as const;
export type LoginMethod = (typeof LOGIN_METHODS)[number];

/** Where and how `ssh` would connect for an address. */
export interface SshDestination {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly family?: 4 | 6;
  readonly localAddress?: string;
  /** What `known_hosts` calls it. */
  readonly knownAs: string;
  /** A new key is added to the first of the user's own. */
  readonly knownHostsFiles: { readonly own: readonly string[]; readonly system: readonly string[] };
  readonly hashesKnownHosts: boolean;
  readonly onUnknownKey: 'ask' | 'accept' | 'refuse';
  readonly methods: readonly LoginMethod[];
  /** Empty when the usual keys are to be tried. */
  readonly identityFiles: readonly string[];
  readonly identitiesOnly: boolean;
  readonly agent?: string;
  readonly mayPrompt: boolean;
  /** Lists in OpenSSH's notation, such as `+ssh-rsa`. */
  readonly algorithms: Readonly<Record<'kex' | 'cipher' | 'hmac' | 'serverHostKey', string | undefined>>;
  /** A sentence for each setting that has no effect here. */
  readonly ignored: readonly string[];
}

/** Without these the connection would take another way, or trust other keys, than the user has asked for. */
const REFUSED = ['ProxyJump', 'ProxyCommand', 'CanonicalizeHostname', 'BindInterface', 'RevokedHostKeys'];
/** These decide whom we talk to, so it must be certain whether they apply. */
const DECISIVE = [...REFUSED, 'HostName', 'Port', 'User', 'HostKeyAlias', 'UserKnownHostsFile'];
/** These are about shells, forwarding and the upkeep of a connection, or about ways to log in that are not used here. */
const IRRELEVANT = [
  ...['*Forward*', 'GatewayPorts', 'Tunnel*', 'Permit*', 'StreamLocal*', 'XAuthLocation', 'Control*', 'Canonical*'],
  ...['SendEnv', 'SetEnv', '*Escape*', 'RequestTTY', 'RemoteCommand', 'LocalCommand', 'SessionType', 'StdinNull'],
  ...['Log*', 'SyslogFacility', 'VisualHostKey', 'FingerprintHash', 'Obscure*', 'Warn*', 'Tag', 'IgnoreUnknown'],
  ...['ServerAlive*', '*KeepAlive', 'Connect*', 'ChannelTimeout', 'Compression*', 'IPQoS', 'RekeyLimit', 'Protocol'],
  ...['AddKeysToAgent', 'UseKeychain', 'UseRoaming', 'UpdateHostKeys', 'CheckHostIP', 'NumberOfPasswordPrompts'],
  ...['GSSAPI*', 'Hostbased*', 'PubkeyAccepted*', 'CASignatureAlgorithms', 'RequiredRSASize', 'ProxyUseFdpass'],
];

export async function findDestination(address: Pick<SftpServer, 'host' | 'port' | 'user'>): Promise<SshDestination> {
  return destinationOf(address, await readSshConfig(address));
}

/** The address overrules the files, and in them the first value counts. Throws for a setting that cannot be honoured. */
export function destinationOf(
  address: Pick<SftpServer, 'host' | 'port' | 'user'>,
  settings: readonly SshSetting[],
  env: NodeJS.ProcessEnv = process.env,
): SshDestination {
  const overruled = [address.port && 'Port', address.user && 'User'];
  refuseUnsupported(
    address.host,
    settings.filter((setting) => !overruled.some((name) => name && isKeyword(setting, name))),
  );
  const honoured = new Set<string>();
  const all = (name: string): SshSetting[] => {
    honoured.add(name.toLowerCase());
    return settings.filter((setting) => isKeyword(setting, name) && !setting.dependsOn);
  };
  const first = (name: string): string | undefined => all(name)[0]?.value;
  const isOn = (name: string, byDefault = false): boolean => (all(name)[0] ? !isOff(first(name)) : byDefault);

  const [configuredPort, configuredUser] = [all('Port')[0], first('User')];
  const host = (first('HostName')?.replaceAll('%h', address.host) ?? address.host).toLowerCase();
  const port = address.port ?? (configuredPort ? readPort(configuredPort) : 22);
  const user = address.user || configuredUser || localUser();
  const tokens = { '%': '%', d: homedir(), h: host, l: hostname(), n: address.host, p: port, r: user, u: localUser() };
  const pathOf = (text: string): string =>
    resolveUserPath(
      '',
      text.replace(/%([%dhlnpru])|\$\{(\w+)\}/g, (whole, token: keyof typeof tokens | undefined, name: string) =>
        String(token ? tokens[token] : (env[name] ?? whole)),
      ),
    );
  const pathsOf = (words: readonly string[]): string[] => words.filter((word) => word !== 'none').map(pathOf);
  const filesOf = (name: string, usual: string): string[] => {
    const words = all(name)[0]?.words;
    return words ? pathsOf(words) : [usual, `${usual}2`];
  };
  const agentOf = (value = 'SSH_AUTH_SOCK'): string | undefined => {
    const variable = /^(SSH_AUTH_SOCK)$|^\$(\w+)$/.exec(value);
    if (!variable) return value.startsWith('\\\\') ? value : pathsOf([value])[0];
    return (
      env[variable[1] ?? variable[2] ?? ''] ||
      (process.platform === 'win32' ? '\\\\.\\pipe\\openssh-ssh-agent' : undefined)
    );
  };
  const strictness = first('StrictHostKeyChecking')?.toLowerCase() ?? 'ask';
  const isAllowed = {
    publickey: isOn('PubkeyAuthentication', true),
    'keyboard-interactive': [
      isOn('KbdInteractiveAuthentication', true),
      isOn('ChallengeResponseAuthentication', true),
    ].every(Boolean),
    password: isOn('PasswordAuthentication', true),
  };
  const preferred = first('PreferredAuthentications')?.split(',') ?? LOGIN_METHODS;

  const destination = {
    host,
    port,
    user,
    family: ({ inet: 4, inet6: 6 } as const)[first('AddressFamily') ?? ''],
    localAddress: first('BindAddress'),
    knownAs: first('HostKeyAlias')?.toLowerCase() ?? (port === 22 ? host : `[${host}]:${port}`),
    knownHostsFiles: {
      own: filesOf('UserKnownHostsFile', join(userSshFolder(), 'known_hosts')),
      system: filesOf('GlobalKnownHostsFile', systemSshFile('ssh_known_hosts')),
    },
    hashesKnownHosts: isOn('HashKnownHosts'),
    onUnknownKey: strictness === 'ask' ? 'ask' : strictness === 'accept-new' || isOff(strictness) ? 'accept' : 'refuse',
    methods: preferred.filter((method): method is LoginMethod => isAllowed[method as LoginMethod] === true),
    identityFiles: pathsOf(all('IdentityFile').map(({ value }) => value)),
    identitiesOnly: isOn('IdentitiesOnly'),
    agent: agentOf(first('IdentityAgent')),
    mayPrompt: !isOn('BatchMode'),
    algorithms: {
      kex: first('KexAlgorithms'),
      cipher: first('Ciphers'),
      hmac: first('MACs'),
      serverHostKey: first('HostKeyAlgorithms'),
    },
  } as const;
  const ignored = settings.flatMap(({ keyword, value, file, line, dependsOn }) => {
    if (matchesPatterns([...IRRELEVANT, ...DECISIVE], keyword)) return [];
    const start = `${file}, line ${line}: ${keyword} has no effect, since Sitewake does not`;
    if (dependsOn) return `${start} judge "Match ${dependsOn}".`;
    return honoured.has(keyword.toLowerCase()) || isOff(value) ? [] : `${start} support it.`;
  });
  return { ...destination, ignored: [...new Set(ignored)] };
}

function isOff(value = ''): boolean {
  return /^(no|none|off|false)$/i.test(value);
}

function readPort({ value, file, line }: SshSetting): number {
  try {
    return portNumber(value);
  } catch (error) {
    throw troubleAt(file, line, `Port: ${messageOf(error)}`);
  }
}

function refuseUnsupported(host: string, settings: readonly SshSetting[]): void {
  // Whichever of ProxyJump and ProxyCommand comes first decides for both.
  const groupOf = (keyword: string): string => keyword.toLowerCase().replace('proxycommand', 'proxyjump');
  const decided = new Set<string>();
  for (const { keyword, value, file, line, dependsOn } of settings) {
    if (decided.has(groupOf(keyword)) || !matchesPatterns(DECISIVE, keyword)) continue;
    if (!dependsOn) decided.add(groupOf(keyword));
    if (matchesPatterns(REFUSED, keyword) ? isOff(value) : !dependsOn) continue;
    const cause = dependsOn
      ? `${keyword} may apply to ${host}, depending on "Match ${dependsOn}", which Sitewake does not judge`
      : `${keyword} applies to ${host}, and Sitewake does not support it`;
    const advice = /^proxy/i.test(keyword)
      ? 'Open a tunnel with "ssh -L" and sync with its local port.'
      : `Set ${keyword} for this host further up in the file.`;
    throw new Trouble('ssh-setting', `${file}, line ${line}: ${cause}, so it did not connect. ${advice}`);
  }
}
