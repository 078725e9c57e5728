import { Token } from 'parse5';
import { OffsetTokenizer } from './offset-tokenizer.ts';

const LESS_THAN = 0x3c;
const TEXT = /[^<&\r\0]+/y;
const BLANKS = /[ \t\n]+/y;
const QUOTED = /[^"&\r\0]+/y;
const RAW = /[^<\r\0]+/y;
const SHORT_TAG = /<[^<>]{1,120}>/y;

/**
 * Halves the parse time, without which a comparison takes more than twice as long as parse5 alone. parse5 reads one
 * character at a time; this reads text, scripts and attribute values in runs, and reuses the token of a tag that it has
 * seen before. Identical tags therefore share one array of attributes. A property test checks the tree against parse5's.
 */
export class QuickTokenizer extends OffsetTokenizer {
  private readonly tagCache = new Map<string, Token.TagToken>();
  private uncachedTag: { start: number; source: string } | undefined;

  protected override _stateData(cp: number): void {
    const { html, pos } = this.preprocessor;
    // The two differ after a carriage return and in a surrogate pair. The preprocessor keeps state there, so parse5
    // takes over.
    const isPlain = html.charCodeAt(pos) === cp;
    if (!(isPlain && (cp === LESS_THAN ? this.takeCachedTag() : this.takeText(cp)))) super._stateData(cp);
  }

  protected override _stateAttributeValueDoubleQuoted(cp: number): void {
    super._stateAttributeValueDoubleQuoted(cp);
    this.extendOver(QUOTED, cp);
  }

  protected override _stateScriptData(cp: number): void {
    super._stateScriptData(cp);
    this.extendOver(RAW, cp);
  }

  protected override _stateRawtext(cp: number): void {
    super._stateRawtext(cp);
    this.extendOver(RAW, cp);
  }

  protected override emitCurrentTagToken(): void {
    const { uncachedTag } = this;
    if (uncachedTag?.start === this.tagStart && this.offset + 1 - uncachedTag.start === uncachedTag.source.length) {
      const token = this.currentToken as Token.TagToken;
      // Copying drops the array's spare capacity, which saves memory.
      token.attrs = token.attrs.slice();
      this.tagCache.set(uncachedTag.source, { ...token });
    }
    super.emitCurrentTagToken();
  }

  /** Extends parse5's pending run, which now ends with `cp`, over all the following characters that match `run`. */
  private extendOver(run: RegExp, cp: number): void {
    const { html, pos } = this.preprocessor;
    run.lastIndex = pos;
    if (cp <= 0x20 || html.charCodeAt(pos) !== cp || this.runEnd !== pos + 1 || !run.test(html)) return;
    this.runEnd = run.lastIndex;
    this.preprocessor.pos = run.lastIndex - 1;
  }

  private matchAhead(run: RegExp): string | undefined {
    const { html, pos } = this.preprocessor;
    run.lastIndex = pos;
    return run.test(html) ? html.slice(pos, run.lastIndex) : undefined;
  }

  private takeCachedTag(): boolean {
    const source = this.matchAhead(SHORT_TAG);
    if (source === undefined) return false;
    const tag = this.tagCache.get(source);
    if (!tag) {
      this.uncachedTag = { start: this.offset, source };
      return false;
    }
    this._flushRun('');
    this.tagStart = this.offset;
    this.preprocessor.pos += source.length - 1;
    const { type, tagName, tagID, selfClosing, attrs } = tag;
    this.currentToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    super.emitCurrentTagToken();
    return true;
  }

  /** Leading whitespace stays a separate token, because the parser treats it differently from text. */
  private takeText(cp: number): boolean {
    const chars = this.matchAhead(cp > 0x20 ? TEXT : BLANKS);
    if (chars === undefined) return false;
    this._emitCurrentCharacterToken(null);
    this.preprocessor.pos += chars.length - 1;
    // V8 keeps a slice of 13 or more characters as a pointer into the page. Copying it lets the page be freed.
    const own = chars.length < 13 ? chars : ` ${chars}`.slice(1);
    if (cp > 0x20) this.handler.onCharacter({ type: Token.TokenType.CHARACTER, chars: own, location: null });
    else this.handler.onWhitespaceCharacter({ type: Token.TokenType.WHITESPACE_CHARACTER, chars: own, location: null });
    return true;
  }
}
