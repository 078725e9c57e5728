import type { Algorithms } from 'ssh2';
import constants from 'ssh2/lib/protocol/constants.js';
import { Trouble } from '../../../shared/trouble.ts';
import type { SshDestination } from './destination.ts';
import { matchesPatterns } from './host-patterns.ts';

type AlgorithmKind = keyof SshDestination['algorithms'];

/** The library's order puts AES-GCM first, which the processor computes. Its ChaCha20 is many times slower. */
const LISTS = {
  kex: [constants.DEFAULT_KEX, constants.SUPPORTED_KEX],
  cipher: [constants.DEFAULT_CIPHER, constants.SUPPORTED_CIPHER],
  hmac: [constants.DEFAULT_MAC, constants.SUPPORTED_MAC],
  serverHostKey: [constants.DEFAULT_SERVER_HOST_KEY, constants.SUPPORTED_SERVER_HOST_KEY],
} satisfies Record<AlgorithmKind, [usual: string[], supported: string[]]>;

/** Applies a list of ssh_config, which adds with `+` or `^`, removes with `-`, and otherwise replaces. */
function allowed(kind: AlgorithmKind, list = '+'): string[] {
  const [usual, supported] = LISTS[kind];
  const patterns = list.replace(/^[+^-]/, '').split(',');
  const isNamed = (name: string): boolean => matchesPatterns(patterns, name);
  const named = supported.filter(isNamed);
  const names = /^[+^]/.test(list)
    ? [...new Set([...usual, ...named])]
    : list.startsWith('-')
      ? usual.filter((name) => !isNamed(name))
      : named;
  if (names.length > 0) return names;
  throw new Trouble(
    'ssh-setting',
    `Your ssh configuration allows only "${list}", and Sitewake supports none of these.`,
  );
}

export function algorithmsFor({ algorithms }: SshDestination, rankHostKeys: (names: string[]) => string[]): Algorithms {
  return {
    kex: allowed('kex', algorithms.kex),
    cipher: allowed('cipher', algorithms.cipher),
    hmac: allowed('hmac', algorithms.hmac),
    serverHostKey: rankHostKeys(allowed('serverHostKey', algorithms.serverHostKey)),
  } as Algorithms;
}
