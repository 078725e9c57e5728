import type { ComponentType } from 'preact';

/** The `section` of a file in `sections/`. */
export interface SettingsSection {
  readonly title: string;
  readonly order: number;
  readonly Content: ComponentType;
}
