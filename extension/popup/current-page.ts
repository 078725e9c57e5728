/** The web page under the popup. */
export interface CurrentPage {
  readonly tabId: number;
  readonly url: string;
  readonly title: string;
}

export interface PageProps {
  readonly page: CurrentPage;
}
