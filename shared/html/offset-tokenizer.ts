import { Token, Tokenizer } from 'parse5';
import { splice, type TextRange } from './splice.ts';

const PLACEHOLDER = '<!---->';

/**
 * Tracks the source offset of the current tag. parse5's own location tracking would more than double the parse time.
 */
export class OffsetTokenizer extends Tokenizer {
  /** The tag that the parser is acting on, if it is acting on one. */
  tag: Token.TagToken | undefined;
  tagStart = 0;
  /** The end of the last tag, comment or doctype, which is where the current text starts. */
  textStart = 0;
  private omitted: readonly TextRange[] = [];
  private nextOmitted = 0;
  /** How much longer the source is, up to here, than the text that is being read. */
  private shift = 0;

  get offset(): number {
    const read = this.preprocessor.offset;
    while (this.nextOmitted < this.omitted.length) {
      const { start, end } = this.omitted[this.nextOmitted] as TextRange;
      if (read + this.shift < start + PLACEHOLDER.length - 1) break;
      this.shift += end - start - PLACEHOLDER.length;
      this.nextOmitted++;
    }
    return read + this.shift;
  }

  /** The text to read in place of `source`. Offsets still refer to `source`. */
  omit(source: string, ranges: readonly TextRange[]): string {
    this.omitted = ranges;
    return splice(
      source,
      ranges.map((range) => ({ ...range, text: PLACEHOLDER })),
    );
  }

  closes(tagName: string): boolean {
    return this.tag?.type === Token.TokenType.END_TAG && this.tag.tagName === tagName;
  }

  protected override _createStartTagToken(): void {
    this.tagStart = this.offset - '<'.length;
    super._createStartTagToken();
  }

  protected override _createEndTagToken(): void {
    this.tagStart = this.offset - '</'.length;
    super._createEndTagToken();
  }

  protected override prepareToken(token: Token.Token): void {
    super.prepareToken(token);
    if ('tagName' in token) this.tag = token;
  }

  protected override emitCurrentTagToken(): void {
    super.emitCurrentTagToken();
    this.finishMarkup();
  }

  protected override emitCurrentComment(token: Token.CommentToken): void {
    super.emitCurrentComment(token);
    this.finishMarkup();
  }

  protected override emitCurrentDoctype(token: Token.DoctypeToken): void {
    super.emitCurrentDoctype(token);
    this.finishMarkup();
  }

  private finishMarkup(): void {
    this.tag = undefined;
    this.textStart = this.offset + 1;
  }
}
