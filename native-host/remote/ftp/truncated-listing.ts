import type { RemoteListing } from '../interface/file-system.ts';
import type { FtpReply } from './reply.ts';

/** Pure-FTPd sorts a folder before it cuts the listing, so each order shows other files: by time and by size. */
const OTHER_ORDERS = ['-at', '-atr', '-aS', '-aSr'];

/** The words around the number of lines, if the reply that ends a listing gives it: `226 # matches total`. */
export function countWording({ message }: FtpReply, text: string): string | undefined {
  const lines = String(text.match(/\n/g)?.length ?? 0);
  return message
    .split(/\r?\n/)
    .map((line) => line.slice(4))
    .find((line) => line.match(/\d+/g)?.join() === lines)
    ?.replace(lines, '#');
}

/** Adds what other orders show to a listing that was cut. `list` gives undefined where the server refuses an order. */
export async function completeListing(
  first: RemoteListing,
  list: (flags: string) => Promise<RemoteListing | undefined>,
): Promise<RemoteListing> {
  const [forward, backward] = await Promise.all([list('-a'), list('-ar')]);
  const isTruncated = !(forward && backward && overlap(forward, backward));
  const others = isTruncated && backward ? await Promise.all(OTHER_ORDERS.map(list)) : [];
  // The original listing is merged last so that its entries win, because MLSD tells more than LIST.
  const parts = [...others, backward, forward, first].filter((part) => part !== undefined);
  return {
    entries: [...new Map(parts.flatMap(({ entries }) => entries).map((entry) => [entry.name, entry])).values()],
    unparsed: [...new Set(parts.flatMap(({ unparsed }) => unparsed))],
    undecodable: [...new Set(parts.flatMap(({ undecodable }) => undecodable))],
    isTruncated,
  };
}

/** Listings from A and from Z that reach each other's end leave nothing out, unless the server ignored the order. */
function overlap(forward: RemoteListing, backward: RemoteListing): boolean {
  const reaches = (one: RemoteListing, other: RemoteListing): boolean =>
    one.entries.some(({ name }) => name === other.entries.at(-1)?.name);
  return (
    forward.entries[0]?.name !== backward.entries[0]?.name && reaches(forward, backward) && reaches(backward, forward)
  );
}
