import type { VNode } from 'preact';
import { count } from '../../shared/text/format.ts';

interface LevelSelectProps {
  readonly value?: number;
  onChange(level?: number): unknown;
}

export function LevelSelect({ value = 0, onChange }: LevelSelectProps): VNode {
  const levels = [...new Set([1, 2, 3, 4, 5, 10, value])].filter(Boolean).sort((a, b) => a - b);
  return (
    <select
      aria-label="Levels"
      value={value}
      onChange={(event) => onChange(Number(event.currentTarget.value) || undefined)}
    >
      <option value={0}>All levels</option>
      {levels.map((level) => (
        <option key={level} value={level}>
          {count(level, 'level')}
        </option>
      ))}
    </select>
  );
}
