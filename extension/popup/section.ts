import type { LucideIcon } from 'lucide-preact';
import type { ComponentType } from 'preact';

/** The web page under the popup. */
export interface CurrentPage {
  readonly tabId: number;
  readonly url: string;
  readonly title: string;
}

export interface PageProps {
  readonly page: CurrentPage;
}

/** The `section` of a file in `sections/`. */
export type PopupSection = { readonly order: number } & (
  | {
      readonly place: 'verb';
      readonly title: string;
      readonly icon: LucideIcon;
      readonly Content: ComponentType<PageProps>;
    }
  | { readonly place: 'under-title'; readonly Content: ComponentType<PageProps> }
  | { readonly place: 'bottom'; readonly Content: ComponentType }
);
