import { Token } from 'parse5';
import { OffsetTokenizer } from './offset-tokenizer.ts';

const LESS_THAN = 0x3c;
const TEXT = /[^<&\r\0]+/y;
const BLANKS = /[ \t\n]+/y;
const QUOTED = /[^"&\r\0]+/y;
const RAW = /[^<\r\0]+/y;
const SHORT_TAG = /<[^<>]{1,120}>/y;

/**
 * parse5 takes one character a step. This takes text, scripts and values a run at a time, and a tag that it has seen before at once,
 * which halves the time of a parse. Like tags then share their attributes. A property test holds it to parse5's tree.
 */
export class QuickTokenizer extends OffsetTokenizer {
  private readonly known = new Map<string, Token.TagToken>();
  private learning: { start: number; spelling: string } | undefined;

  protected override _stateData(cp: number): void {
    const { html, pos } = this.preprocessor;
    // They differ after a carriage return and in a surrogate pair, where the preprocessor has state of its own.
    const isPlain = html.charCodeAt(pos) === cp;
    if (!(isPlain && (cp === LESS_THAN ? this.takeKnownTag() : this.takeText(cp)))) super._stateData(cp);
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
    const { learning } = this;
    if (learning?.start === this.tagStart && this.offset + 1 - learning.start === learning.spelling.length) {
      const token = this.currentToken as Token.TagToken;
      // The copy is no longer than it must be.
      token.attrs = token.attrs.slice();
      this.known.set(learning.spelling, { ...token });
    }
    super.emitCurrentTagToken();
  }

  /** parse5 has just added `cp` to its pending run, and would add the like of it one by one. */
  private extendOver(run: RegExp, cp: number): void {
    const { html, pos } = this.preprocessor;
    run.lastIndex = pos;
    if (cp <= 0x20 || html.charCodeAt(pos) !== cp || this.runEnd !== pos + 1 || !run.test(html)) return;
    this.runEnd = run.lastIndex;
    this.preprocessor.pos = run.lastIndex - 1;
  }

  private ahead(run: RegExp): string | undefined {
    const { html, pos } = this.preprocessor;
    run.lastIndex = pos;
    return run.test(html) ? html.slice(pos, run.lastIndex) : undefined;
  }

  private takeKnownTag(): boolean {
    const spelling = this.ahead(SHORT_TAG);
    if (spelling === undefined) return false;
    const tag = this.known.get(spelling);
    if (!tag) {
      this.learning = { start: this.offset, spelling };
      return false;
    }
    this._flushRun('');
    this.tagStart = this.offset;
    this.preprocessor.pos += spelling.length - 1;
    const { type, tagName, tagID, selfClosing, attrs } = tag;
    this.currentToken = { type, tagName, tagID, selfClosing, ackSelfClosing: false, attrs, location: null };
    super.emitCurrentTagToken();
    return true;
  }

  /** Leading blanks stay a token of their own, because the parser treats them apart. */
  private takeText(cp: number): boolean {
    const chars = this.ahead(cp > 0x20 ? TEXT : BLANKS);
    if (chars === undefined) return false;
    this._emitCurrentCharacterToken(null);
    this.preprocessor.pos += chars.length - 1;
    // A longer slice would keep the whole page in memory for as long as anyone keeps its text.
    const own = chars.length < 13 ? chars : ` ${chars}`.slice(1);
    if (cp > 0x20) this.handler.onCharacter({ type: Token.TokenType.CHARACTER, chars: own, location: null });
    else this.handler.onWhitespaceCharacter({ type: Token.TokenType.WHITESPACE_CHARACTER, chars: own, location: null });
    return true;
  }
}
