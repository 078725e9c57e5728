import { formatBytes } from '../text/format.ts';
import { Trouble } from '../trouble.ts';

/** Browsers take 1,048,576 bytes a message, and JSON may spend six on a character. */
const PART_LENGTH = 170_000;
const LONGEST_MESSAGE = 128 * 1024 * 1024;

/** A slice of a long message's JSON text. The parts of one message follow each other directly. */
interface MessagePart {
  readonly part: string;
  readonly last: boolean;
}

function tooLarge(): Trouble {
  return new Trouble('too-large', `A message to or from the host is larger than ${formatBytes(LONGEST_MESSAGE)}.`);
}

/** The message itself, or its parts when it is long. */
export function splitMessage(message: object): object[] {
  const text = JSON.stringify(message);
  if (text.length <= PART_LENGTH) return [message];
  if (text.length > LONGEST_MESSAGE) throw tooLarge();
  const parts: MessagePart[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PART_LENGTH;
    // Browsers replace half of a surrogate pair.
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    parts.push({ part: text.slice(start, end), last: end >= text.length });
  }
  return parts;
}

/** Undoes `splitMessage`. The returned function gives undefined until a message is complete. */
export function messageJoiner(): (received: unknown) => unknown {
  let text: string | undefined = '';
  return (received) => {
    const { part, last } = (received ?? {}) as Partial<MessagePart>;
    if (typeof part !== 'string') return received;
    text = text === undefined || text.length + part.length > LONGEST_MESSAGE ? undefined : text + part;
    if (!last) return undefined;
    const whole = text;
    text = '';
    if (whole === undefined) throw tooLarge();
    return JSON.parse(whole);
  };
}
