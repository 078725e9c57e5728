import { type StoredFormat, writeStored } from '../stored-format.ts';
import { readLinkFile } from './link-file.ts';
import { readStalkerFile } from './stalker-file.ts';
import { linkedMembers, type Stash, stashSchema, withNewMembers } from './stash.ts';

const STX: StoredFormat<Stash> = { name: 'sitewake-stash', version: 1, schema: stashSchema };

export function writeStx({ name, members }: Stash): string {
  const linked = linkedMembers(members);
  return writeStored(STX, {
    name,
    members: members.map((member, index) => ({ ...member, links: linked[index]?.map(({ url }) => url) ?? [] })),
  });
}

/** An `.stx` file, a bookmark file or a list of addresses. */
export function readStashFile(text: string, source: string): Stash {
  const isStx = /\.stx$/i.test(source) || /^\s*\{\s*"format"/.test(text);
  const { name, members } = isStx
    ? readStalkerFile(STX, text, source)
    : { name: source.replace(/(?<=.)\.\w+$/, ''), members: readLinkFile(text, source) };
  return { name, members: withNewMembers([], members) };
}
