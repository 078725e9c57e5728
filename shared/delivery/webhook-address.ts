import { isWebUrl, percentDecoded } from '../net/address.ts';
import { badValue } from '../text/values.ts';
import type { Webhook } from './message.ts';

/** Guesses the service from the address. */
export function webhookKindOf(url: string): Webhook['kind'] {
  const { hostname = '', pathname = '' } = URL.parse(url) ?? {};
  if (/^tgram:/i.test(url) || hostname === 'api.telegram.org' || TELEGRAM_PATH.test(pathname)) return 'telegram';
  if (/^slack:/i.test(url) || hostname === 'hooks.slack.com') return 'slack';
  const isDiscord = /(?:^|\.)discord(?:app)?\.com$/.test(hostname) && !pathname.endsWith('/slack');
  if (/^discord:/i.test(url) || isDiscord) return 'discord';
  return /^ntfys?:/i.test(url) || hostname.startsWith('ntfy.') ? 'ntfy' : 'json';
}

const TELEGRAM_PATH = /\/bot\d+:[\w-]+\/sendMessage$/i;

/** An Apprise address, cut up by hand, since a token such as `123:abc` is no valid host. */
interface AppriseAddress {
  readonly web: 'http' | 'https';
  /** With its `@`, or empty. */
  readonly login: string;
  /** The host, and each step of the path. */
  readonly parts: string[];
  /** The values of `?to=`. */
  readonly to: string[];
  readonly query: URLSearchParams;
}

interface AppriseService {
  readonly example: string;
  /** The addresses to post to. None if the address is incomplete. */
  urls(address: AppriseAddress): string[];
}

const SERVICES: Readonly<Record<string, AppriseService>> = {
  tgram: {
    example: 'tgram://BOT_TOKEN/CHAT_ID',
    urls({ parts: [bot = '', ...chats], to, query }): string[] {
      const token = /^(?:bot)?(\d+:[\w-]+)$/i.exec(percentDecoded(bot))?.[1];
      return (token ? [...chats, ...to] : []).map((target) => {
        const [chat = '', topic = query.get('topic') ?? query.get('thread')] = percentDecoded(target).split(':');
        const fields = {
          chat_id: /^[-@\d]/.test(chat) ? chat : `@${chat}`,
          ...(topic && { message_thread_id: topic }),
        };
        return `https://api.telegram.org/bot${token}/sendMessage?${new URLSearchParams(fields)}`;
      });
    },
  },
  discord: {
    example: 'discord://WEBHOOK_ID/WEBHOOK_TOKEN',
    urls({ parts: [id, token], query }): string[] {
      const thread = query.get('thread');
      const search = thread ? `?thread_id=${encodeURIComponent(thread)}` : '';
      return token ? [`https://discord.com/api/webhooks/${id}/${token}${search}`] : [];
    },
  },
  slack: {
    example: 'slack://TOKEN_A/TOKEN_B/TOKEN_C, from an incoming webhook',
    urls: ({ parts: [a = '', b, c] }) =>
      /^T[A-Z\d]+$/.test(a) && c ? [`https://hooks.slack.com/services/${a}/${b}/${c}`] : [],
  },
  ntfy: {
    example: 'ntfy://TOPIC or ntfys://HOST/TOPIC',
    urls({ web, login, parts, to, query }): string[] {
      const [host, ...topics] = [...parts, ...to];
      const isCloud = query.get('mode') === 'cloud' || (topics.length === 0 && /^[\w-]+$/.test(host ?? ''));
      // ntfy takes an access token as the password of an empty user.
      const token = query.get('token') ?? (/^tk_\w+@$/.test(login) ? login.slice(0, -1) : undefined);
      const auth = token ? `:${encodeURIComponent(token)}@` : login;
      if (isCloud) return [...parts, ...to].map((topic) => `https://${auth}ntfy.sh/${topic}`);
      const server = host === 'ntfy.sh' ? 'https' : web;
      return topics.map((topic) => `${server}://${auth}${host}/${topic}`);
    },
  },
  json: {
    example: 'jsons://HOST/PATH, without options',
    urls: ({ web, login, parts, query }) =>
      parts[0] && query.size === 0 ? [`${web}://${login}${parts.join('/')}`] : [],
  },
};

function fromApprise(text: string): string[] {
  const [, written = '', login = '', path = '', search] = /^(\w+):\/\/([^/?]*@)?([^?]*)(?:\?(.*))?$/.exec(text) ?? [];
  if (!written) throw badValue('write an address, after json, ntfy, slack, discord or telegram if need be.');
  const scheme = written.toLowerCase();
  const name = scheme.replace(/(?<=^ntfy|^json)s$/, '');
  const service = Object.hasOwn(SERVICES, name) ? SERVICES[name] : undefined;
  if (!service) throw badValue(`Sitewake cannot send to ${scheme}:// addresses.`);
  const query = new URLSearchParams(search);
  const to = query.get('to')?.split(/[, ]+/).filter(Boolean) ?? [];
  const parts = path.split('/').filter(Boolean);
  const urls = service.urls({ web: name === scheme ? 'http' : 'https', login, parts, to, query });
  if (urls.length === 0) throw badValue(`Write this ${scheme}:// address like ${service.example}.`);
  return urls;
}

/** Reads a web address or one of Apprise's, which may name several recipients. No message quotes it: it is a secret. */
export function readWebhooks(text: string, chosenKind?: Webhook['kind']): Webhook[] {
  const isWeb = isWebUrl(text);
  const kind = (isWeb ? chosenKind : undefined) ?? webhookKindOf(text);
  return (isWeb ? [text] : fromApprise(text)).map((url) => {
    const address = URL.parse(url);
    if (!address) throw badValue('This webhook’s address is not valid.');
    if (kind === 'telegram' && !(TELEGRAM_PATH.test(address.pathname) && address.searchParams.get('chat_id'))) {
      throw badValue('Telegram needs a bot’s token and a chat. Write them like tgram://BOT_TOKEN/CHAT_ID.');
    }
    return { kind, url };
  });
}
