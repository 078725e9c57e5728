import { BlockList, isIP } from 'node:net';
import { hasUnescapedPassword, withoutBrackets, withoutTypedLogin } from '../../shared/net/address.ts';
import { basicAuthorization, loginOf } from '../../shared/net/fetcher.ts';
import { Trouble } from '../../shared/trouble.ts';

export interface ProxySettings {
  /** `host:port` or a URL, perhaps with a login. Without it, `http_proxy`, `https_proxy` and `all_proxy` count. */
  readonly proxy?: string;
  /** Domains, addresses and ranges that are reached directly, beside those in `no_proxy`. */
  readonly noProxy?: readonly string[];
}

/** The proxy through which `target` is reached, if any. */
export function proxyFor(target: URL, { proxy, noProxy = [] }: ProxySettings): URL | undefined {
  const named = proxy?.trim() || variable(`${target.protocol.slice(0, -1)}_proxy`) || variable('all_proxy');
  if (!named) return undefined;
  const exceptions = [...noProxy, ...variable('no_proxy').split(/[\s,]+/)];
  return exceptions.some((exception) => covers(exception.toLowerCase(), target)) ? undefined : parseProxy(named);
}

export function parseProxy(text: string): URL {
  const address = text.includes('://') ? text : `http://${text}`;
  // A proxy has no path, so an `@` after a slash ends a password too.
  const url = hasUnescapedPassword(address) || /\/\/.*\/.*@/.test(address) ? null : URL.parse(address);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new Trouble(
    'bad-proxy',
    `"${withoutTypedLogin(address)}" is not an HTTP proxy. Write it like proxy.example.org:8080.`,
  );
}

export function proxyRefusal(proxy: URL, status: number | undefined, host: string): Trouble {
  if (status === 407) {
    return new Trouble(
      'proxy-refused',
      `The proxy ${proxy.host} wants a valid login, as in user:password@${proxy.host}.`,
    );
  }
  const code = Number(status) >= 500 ? 'unreachable' : 'proxy-refused';
  return new Trouble(code, `The proxy ${proxy.host} did not connect to ${host} (status ${status}).`);
}

export function portOf(url: URL): number {
  return Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
}

function variable(name: string): string {
  return (process.env[name] ?? process.env[name.toUpperCase()] ?? '').trim();
}

function covers(exception: string, target: URL): boolean {
  const host = withoutBrackets(target.hostname);
  if (exception === '*' || exception === host) return true;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(exception) ?? [];
  if (isIP(network)) {
    if (isIP(host) !== isIP(network) || Number(bits) > (isIP(host) === 4 ? 32 : 128)) return false;
    const family = isIP(host) === 4 ? 'ipv4' : 'ipv6';
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family);
    return range.check(host, family);
  }
  const [, domain, port] = /^\*?\.?(.+?)(?::(\d+))?$/.exec(exception) ?? [];
  if (!domain || (port && Number(port) !== portOf(target))) return false;
  return `.${target.hostname}`.endsWith(`.${domain}`);
}

export function proxyHeaders(proxy: URL): Record<string, string> {
  const login = loginOf(proxy);
  return login ? { 'proxy-authorization': basicAuthorization(login) } : {};
}
