import { X } from 'lucide-preact';
import type { VNode } from 'preact';
import { type Captures, itemOf } from '../../../../shared/pluck/check/captures.ts';
import { keyFieldOf } from '../../../../shared/pluck/learn/from-captures.ts';
import { isAddressField } from '../../../../shared/pluck/target.ts';
import type { RegexMatch } from '../../../../shared/regex/matcher.ts';
import { shorten } from '../../../../shared/text/format.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import { useRowNavigation } from '../../../ui/hooks/use-row-navigation.ts';
import { useShowMore } from '../../../ui/hooks/use-show-more.tsx';
import { fieldHue } from './field-hue.ts';

const PREVIEW_LENGTH = 4000;

/** A half-typed regex may capture most of the page in every row. */
export function clipped(row: RegexMatch): RegexMatch {
  return row.map((offset, at) => (at % 2 ? Math.min(offset, (row[at - 1] ?? 0) + PREVIEW_LENGTH) : offset));
}

interface MatchTableProps {
  readonly captures: Captures;
  readonly source: string;
  readonly base: string;
  onSeek(row: RegexMatch): void;
  onWrong?(row: RegexMatch): void;
}

export function MatchTable({ captures: { fields, rows }, source, base, onSeek, onWrong }: MatchTableProps): VNode {
  const [shown, more] = useShowMore(rows, 30);
  const list = useRowNavigation('tr');
  const lead = keyFieldOf(fields);
  const rank = (place: number): number => (place === lead ? 0 : isAddressField(fields[place] ?? '') ? 2 : 1);
  const places = [...fields.keys()].sort((a, b) => rank(a) - rank(b));
  const site = new URL(base).origin;
  return (
    <>
      <table aria-label="Items" style={{ minWidth: `${fields.length * 80 + 60}px` }}>
        <thead>
          <tr>
            {places.map((place) => (
              <th key={place} class={place === lead ? 'lead' : undefined}>
                <mark style={{ '--hue': fieldHue(fields, fields[place] ?? '') }}>{fields[place]}</mark>
              </th>
            ))}
            <td />
          </tr>
        </thead>
        <tbody ref={list}>
          {shown.map((row, index) => {
            const { values } = itemOf(clipped(row), fields, source, base);
            return (
              <tr key={index} onClick={() => onSeek(row)} onFocusIn={() => onSeek(row)}>
                {places.map((place) => {
                  const value = shorten(values[place] ?? '', 300);
                  return (
                    <td key={place} class={place === lead ? undefined : 'muted'} title={value}>
                      <span class={isAddressField(fields[place] ?? '') ? 'clipped' : 'clamped'}>
                        {value.startsWith(`${site}/`) ? value.slice(site.length) : value}
                      </span>
                    </td>
                  );
                })}
                <td>
                  {onWrong && (
                    <IconButton
                      icon={X}
                      label={`Leave out ${shorten(values[lead] ?? '', 40)}`}
                      onClick={() => onWrong(row)}
                    />
                  )}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {more}
    </>
  );
}
