import * as v from 'valibot';
import { withoutFragment } from '../net/address.ts';
import { count, shorten } from '../text/format.ts';
import { oneLine } from '../text/one-line.ts';
import { Trouble } from '../trouble.ts';
import { linkAddress } from './saved-link.ts';

export const MAX_MEMBERS = 50_000;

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
    v.maxLength(MAX_MEMBERS, `a stash holds ${count(MAX_MEMBERS, 'link')} at most`),
  ),
});

export type StashMember = v.InferOutput<typeof memberSchema>;
export type Stash = v.InferOutput<typeof stashSchema>;

/** Of its `links`, only those that lead to members are kept. */
export interface LinkToStash {
  readonly url: string;
  readonly title?: string;
  readonly note?: string;
  readonly links?: readonly string[];
}

/**
 * Appends the links that are not members yet. An existing member keeps its title and note. `earlier` are pages that
 * were stashed before, which may link to the new members.
 */
export function withNewMembers(
  members: readonly StashMember[],
  newLinks: readonly LinkToStash[],
  earlier: readonly LinkToStash[] = [],
): StashMember[] {
  const byUrl = new Map(members.map((member) => [member.url, { ...member }]));
  for (const newLink of newLinks) {
    const url = linkAddress(newLink.url);
    if (!url) continue;
    const { title, note, links = [] } = byUrl.get(url) ?? {};
    byUrl.set(url, { url, title: title || oneLine(newLink.title ?? ''), note: note || (newLink.note ?? ''), links });
  }
  if (byUrl.size > MAX_MEMBERS) {
    throw new Trouble('too-many', `A stash holds ${count(MAX_MEMBERS, 'link')} at most. Start another one.`);
  }
  const byPage = new Map([...byUrl.keys()].reverse().map((url) => [withoutFragment(url), url]));
  for (const newLink of [...earlier, ...newLinks]) {
    const member = byUrl.get(linkAddress(newLink.url) ?? '');
    if (!member || !newLink.links) continue;
    const targets = newLink.links.flatMap((link) =>
      byUrl.has(link) ? link : (byPage.get(withoutFragment(link)) ?? []),
    );
    member.links = [...new Set([...member.links, ...targets])].filter((url) => url !== member.url);
  }
  return [...byUrl.values()];
}

/** For each member, the indexes of the members that it links to. Links to removed ones stay stored, for Undo. */
export function linkIndexes(members: readonly StashMember[]): number[][] {
  const indexes = new Map(members.map(({ url }, index) => [url, index]));
  return members.map(({ links }) => links.flatMap((url) => indexes.get(url) ?? []));
}

/** For each member, the members that it links to. */
export function linkedMembers(members: readonly StashMember[]): StashMember[][] {
  return linkIndexes(members).map((indexes) => indexes.flatMap((index) => members[index] ?? []));
}

/** Puts `member` at `index`, whether or not it was in the list. */
export function movedTo(members: readonly StashMember[], member: StashMember, index: number): StashMember[] {
  const current = members.find(({ url }) => url === member.url) ?? member;
  return members.filter((other) => other !== current).toSpliced(Math.max(0, index), 0, current);
}

/** `Links to A · B`, or empty. */
export function describeLinks(linked: readonly StashMember[] = []): string {
  return linked.length > 0 ? `Links to ${linked.map((member) => shorten(displayName(member), 36)).join(' · ')}` : '';
}

/** The title, or else a short form of the address. */
export function displayName({ url, title }: { url: string; title?: string }): string {
  return title || url.replace(/^(https?:\/\/|mailto:|tel:)/, '').replace(/\/$/, '');
}
