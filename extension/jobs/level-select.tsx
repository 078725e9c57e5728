import type { VNode } from 'preact';
import { count } from '../../shared/text/format.ts';
import { Select, type SelectAttributes } from '../ui/controls/field.tsx';

interface LevelSelectProps extends SelectAttributes {
  readonly value?: number;
  readonly choices?: readonly number[];
  onChange(level?: number): unknown;
}

const USUAL_LEVELS = [1, 2, 3, 4, 5, 10];

export function LevelSelect({ value = 0, choices = USUAL_LEVELS, onChange, ...select }: LevelSelectProps): VNode {
  const levels = [...new Set([0, ...choices, value])].sort((a, b) => a - b);
  const options = levels.map((level) => [level, level ? count(level, 'level') : 'All levels'] as const);
  return <Select {...select} value={value} options={options} onChange={(level) => onChange(level || undefined)} />;
}
