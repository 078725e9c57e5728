import { codeOf, messageOf } from '../../../shared/trouble.ts';

const NETWORK_CAUSES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'nothing is listening there. Check the address and the port',
  ENOTFOUND: 'no host has that name. Check its spelling',
  EAI_AGAIN: 'its name could not be looked up. Check the network',
  EHOSTUNREACH: 'it cannot be reached. Check the network',
  ENETUNREACH: 'it cannot be reached. Check the network',
  ECONNRESET: 'the server hung up',
  EPIPE: 'the server hung up',
};

export function networkCause(error: unknown): string {
  const message = messageOf(error);
  if (/FIN packet|closed connection/.test(message)) return 'the server hung up';
  return NETWORK_CAUSES[codeOf(error) ?? ''] ?? message.replace(/ \(control socket\)/g, '').trim();
}
