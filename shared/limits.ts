/** The limits that span features. docs/limits.md states them. */
export const LIMITS = {
  /** After decompression. */
  pageBytes: 32 * 1024 * 1024,
  /** A watched page past this size is compared apart from the others, since it may exhaust memory or time. */
  largePageBytes: 1.5 * 1024 * 1024,
  nesting: 5000,
  /** For one CSS selector on one page. */
  selectorMs: 2000,
  /** A larger CSV file is compared by line. */
  tableCells: 200_000,
  /** A longer PDF is compared by its bytes. */
  pdfPages: 2000,
  pdfCharacters: 5_000_000,
  /** For reading one PDF. */
  pdfMs: 60_000,
  /** A drawn page that is still at work after this time is read as it stands. */
  drawingMs: 20_000,
  /** Of one watch or target. */
  steps: 50,
  redirects: 20,
  /** For the difference in a sync's preview: the size of each version, and the lines shown. */
  differenceBytes: 2 * 1024 * 1024,
  differenceLines: 1000,
  /** For a pluck target that follows "Next". */
  pluckPages: 20,
  /** Of the images whose bytes one check compares: how many, and the size of each. */
  comparedImages: 8,
  comparedImageBytes: 8 * 1024 * 1024,
  /** The versions of one watch that the host keeps until its browser opens. */
  uncollectedVersions: 100,
  /** How long a server may stay silent. */
  silenceMs: 30_000,
  /** How long a page that is read into memory may take in all. */
  pageMs: 120_000,
  /** Of the pages that the command draws: how many at once, and for each its memory, requests and longest script. */
  drawnAtOnce: 4,
  drawnPageBytes: 1024 * 1024 * 1024,
  drawnRequests: 5000,
  stuckScriptMs: 15_000,
} as const;
