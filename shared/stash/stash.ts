import * as v from 'valibot';
import { withoutFragment } from '../net/address.ts';
import { count, shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { Trouble } from '../trouble.ts';
import { linkAddress } from './saved-link.ts';

export const MOST_MEMBERS = 50_000;

export const addressSchema = v.pipe(
  v.string(),
  v.transform((url) => linkAddress(url) ?? ''),
  v.nonEmpty('it is not a web or mail address'),
);

const memberSchema = v.object({
  url: addressSchema,
  title: v.optional(v.string(), ''),
  note: v.optional(v.string(), ''),
  /** The members that this one links to. */
  links: v.optional(v.array(v.string()), () => []),
});

export const stashSchema = v.object({
  name: v.string(),
  members: v.pipe(
    v.array(memberSchema),
    v.maxLength(MOST_MEMBERS, `a stash holds ${count(MOST_MEMBERS, 'link')} at most`),
  ),
});

export type Member = v.InferOutput<typeof memberSchema>;
export type Stash = v.InferOutput<typeof stashSchema>;

/** Something to stash. `links` may name any address, and those of members are kept. */
export interface Find {
  readonly url: string;
  readonly title?: string;
  readonly note?: string;
  readonly links?: readonly string[];
}

/**
 * Appends the finds that are new, and links them up. A member keeps its title and note. `earlier` are finds from
 * before, whose links may lead to the newcomers.
 */
export function withFinds(members: readonly Member[], finds: readonly Find[], earlier: readonly Find[] = []): Member[] {
  const byUrl = new Map(members.map((member) => [member.url, { ...member }]));
  for (const find of finds) {
    const url = linkAddress(find.url);
    if (!url) continue;
    const { title, note, links = [] } = byUrl.get(url) ?? {};
    byUrl.set(url, { url, title: title || oneLine(find.title ?? ''), note: note || (find.note ?? ''), links });
  }
  if (byUrl.size > MOST_MEMBERS) {
    throw new Trouble('too-many', `A stash holds ${count(MOST_MEMBERS, 'link')} at most. Start another one.`);
  }
  const byPage = new Map([...byUrl.keys()].reverse().map((url) => [withoutFragment(url), url]));
  for (const find of [...earlier, ...finds]) {
    const member = byUrl.get(linkAddress(find.url) ?? '');
    if (!member || !find.links) continue;
    const targets = find.links.flatMap((link) => (byUrl.has(link) ? link : (byPage.get(withoutFragment(link)) ?? [])));
    member.links = [...new Set([...member.links, ...targets])].filter((url) => url !== member.url);
  }
  return [...byUrl.values()];
}

/** For each member, the places of the members that it links to. Links to removed ones stay stored, for Undo. */
export function linkPlaces(members: readonly Member[]): number[][] {
  const places = new Map(members.map(({ url }, place) => [url, place]));
  return members.map(({ links }) => links.flatMap((url) => places.get(url) ?? []));
}

/** For each member, the members that it links to. */
export function linkedMembers(members: readonly Member[]): Member[][] {
  return linkPlaces(members).map((places) => places.flatMap((place) => members[place] ?? []));
}

/** Puts `member` at `place`, whether or not it was in the list. */
export function placed(members: readonly Member[], member: Member, place: number): Member[] {
  const current = members.find(({ url }) => url === member.url) ?? member;
  return members.filter((other) => other !== current).toSpliced(Math.max(0, place), 0, current);
}

/** `Links to A · B`, or empty. */
export function describeLinks(linked: readonly Member[] = []): string {
  return linked.length > 0 ? `Links to ${linked.map((member) => shorten(nameOf(member), 36)).join(' · ')}` : '';
}

/** What to call a page or member. */
export function nameOf({ url, title }: { url: string; title?: string }): string {
  return title || url.replace(/^(https?:\/\/|mailto:|tel:)/, '').replace(/\/$/, '');
}
