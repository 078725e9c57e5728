import { LIMITS } from '../../limits.ts';
import { Trouble } from '../../trouble.ts';

export interface PdfParagraph {
  /** A word that was broken at the end of a line has a soft hyphen there. */
  readonly text: string;
  readonly firstPage: number;
  readonly lastPage: number;
  readonly isHeading: boolean;
  /** It stands where a header or footer would, but too few pages have it to tell. */
  readonly margin?: Margin;
}

export type Margin = 'top' | 'bottom';

/** Why a PDF's text cannot tell all its changes. */
export type UnreadableReason = 'no-text' | 'partial' | 'locked' | 'damaged' | 'too-large';

/** What the worker makes of a PDF. It is plain data, since it is sent between threads. */
export interface PdfText {
  readonly paragraphs: readonly PdfParagraph[];
  /** The running headers and footers, which the paragraphs leave out. */
  readonly runningLines: readonly string[];
  readonly unreadable?: UnreadableReason;
}

export const SOFT_HYPHEN = '\u00ad';

export function pdfTooSlow(): Trouble {
  return new Trouble('too-slow', `The PDF takes more than ${LIMITS.pdfMs / 1000} seconds to read.`);
}
