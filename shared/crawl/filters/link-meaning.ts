import { type Anchor, anchorsOf, type PageLinks } from '../../links/find-links.ts';
import { isNextLabel } from '../../text/next-label.ts';
import { logsOut } from './action-links.ts';

const LOG_IN =
  /^(?:log|sign)[-_ ]?(?:in|on)\b|^(?:anmelden|connexion|se connecter|iniciar sesión|inloggen|войти|ログイン|登录)$/i;

/** `member` if the page has a logout link, `guest` if it has a login link. */
export function loginStateOf(page: PageLinks): 'member' | 'guest' | undefined {
  const anchors = page.links.flatMap((link) => (link.needed ? [] : anchorsOf(page, link)));
  if (anchors.some(logsOut)) return 'member';
  return anchors.some(({ label }) => LOG_IN.test(label)) ? 'guest' : undefined;
}

/** From the surest sign to the weakest. */
const NEXT_SIGNS: readonly ((anchor: Anchor) => boolean)[] = [
  ({ tag }) => /\srel\s*=[^=>]*\bnext\b/i.test(tag),
  ({ label }) => isNextLabel(label),
  ({ tag }) => /\s(?:class|id|title|aria-label)\s*=[^=>]*(?<![a-z])next(?![a-z])/i.test(tag),
  ({ label }) => /^[>›→]$/.test(label),
  ({ label }) => /^(?:»|>>)$/.test(label),
];

/** The address of the next page of a thread or an article. */
export function nextPageOf(page: PageLinks, url: string): string | undefined {
  const anchors = page.links
    .filter((link) => link.kind === 'page' && link.url !== url)
    .flatMap((link) => anchorsOf(page, link));
  const number = Number(/(?:[?&](?:page|p|pg)=|\/page[/-]?)(\d+)/i.exec(url)?.[1] ?? 1);
  const numbered = ({ label }: Anchor): boolean => label === String(number + 1);
  return [...NEXT_SIGNS, numbered].map((sign) => anchors.find(sign)).find(Boolean)?.url;
}
