import { isIP } from 'node:net';
import { unescape as percentDecode } from 'node:querystring';
import { portableName } from '../mirror/copy/local-name.ts';

/** `index` for /inferno/old.index.html, `example` for www.example.org, and otherwise `webgrab`. */
export function stemOf({ pathname, hostname }: URL): string {
  const fromPath = splitAtDots(percentDecode(pathname.split('/').findLast(Boolean) ?? ''));
  const fromHost = isIP(hostname) ? [] : splitAtDots(hostname);
  return portableName(fromPath.at(-2) ?? fromPath[0] ?? fromHost.at(-2) ?? 'webgrab');
}

function splitAtDots(name: string): string[] {
  return name.split('.').filter(Boolean);
}
