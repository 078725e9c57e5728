import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { knownKey, linesOf, troubleAt } from '../../shared/text/user-file.ts';
import { messageOf } from '../../shared/trouble.ts';
import { CONFIG_FOLDER } from '../files/folders.ts';
import { readUserFile } from '../files/read.ts';
import { type ProxySettings, parseProxy } from '../http/proxy.ts';

const USUAL_PLACES = [join(CONFIG_FOLDER, 'webget.config'), '/services/webget/config'];

export async function readProxyFile(path = USUAL_PLACES.find(existsSync)): Promise<ProxySettings> {
  return path === undefined ? {} : parseProxyFile(await readUserFile(path), path);
}

/** Reads webget's configuration: a key and its value on each line, with spaces or `=` between. */
export function parseProxyFile(text: string, file: string): ProxySettings {
  let proxy: string | undefined;
  const noProxy: string[] = [];
  for (const line of linesOf(text)) {
    const [, key, value = ''] = /^([^\s=#]+)[\s=]*(.*?)(?:\s+#.*)?$/s.exec(line.text) ?? [];
    if (!key) continue;
    if (knownKey(key, ['httpproxy', 'noproxy', 'noproxydoms'], file, line.number) !== 'httpproxy') {
      noProxy.push(...value.split(/[\s,;]+/).filter(Boolean));
    } else if (!/^(none)?$/i.test(value)) {
      try {
        // Inferno writes an address as tcp!host!port.
        proxy = parseProxy(value.replace(/^(?:tcp|net)!([^!]+)!(\d+)$/, '$1:$2')).href;
      } catch (error) {
        throw troubleAt(file, line.number, messageOf(error));
      }
    }
  }
  return { proxy, noProxy };
}
