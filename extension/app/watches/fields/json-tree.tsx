import { ChevronDown, ChevronRight } from 'lucide-preact';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type JsonLocation, membersOf, writtenNumberOf } from '../../../../shared/formats/json-value.ts';
import { count, shorten } from '../../../../shared/text/format.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';

export type FieldRole = 'only' | 'exclude';

export const ROLE_NAMES: Readonly<Record<FieldRole, string>> = { only: 'Watched', exclude: 'Left out' };

/** Deeper or later members start folded, which keeps a large reply quick to draw. */
const OPEN_DEPTH = 3;
const OPEN_MEMBERS = 10;

interface JsonTreeProps {
  readonly value: unknown;
  readonly location: JsonLocation;
  roleAt(location: JsonLocation): FieldRole | undefined;
  onPick(location: JsonLocation): void;
}

/** The members of an object or an array, each a button. */
export function JsonTree({ value, location, ...picking }: JsonTreeProps): VNode {
  const [shown, more] = useShowMore(membersOf(value), 50);
  return (
    <>
      <ul>
        {shown.map(([key, member], index) => (
          <Member
            key={key}
            {...picking}
            value={member}
            location={[...location, key]}
            startsOpen={location.length < OPEN_DEPTH && index < OPEN_MEMBERS}
          />
        ))}
      </ul>
      {more}
    </>
  );
}

function Member({ startsOpen, ...tree }: JsonTreeProps & { startsOpen: boolean }): VNode {
  const { value, location, roleAt, onPick } = tree;
  const [isOpen, setOpen] = useState(startsOpen);
  const [key, size, role] = [location.at(-1), membersOf(value).length, roleAt(location)];
  const name = typeof key === 'number' ? `[${key}]` : key;
  return (
    <li class={role}>
      <div class="json-line">
        {size > 0 && (
          <IconButton
            icon={isOpen ? ChevronDown : ChevronRight}
            label={`Members of ${name}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          />
        )}
        <button type="button" class="json-field" aria-pressed={role !== undefined} onClick={() => onPick(location)}>
          <span class="clipped">
            <b>{name}:</b>{' '}
            {size > 0 ? (
              <span class="muted">{count(size, Array.isArray(value) ? 'item' : 'field')}</span>
            ) : (
              shorten(writtenNumberOf(value) ?? JSON.stringify(value), 200)
            )}
          </span>
          {role && <span class="badge">{ROLE_NAMES[role]}</span>}
        </button>
      </div>
      {size > 0 && isOpen && <JsonTree {...tree} />}
    </li>
  );
}
