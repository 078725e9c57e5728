import type { TextRange } from '../../html/splice.ts';
import { phraseFinder } from './phrase.ts';

const NUMBER = '\\d{1,6}(?:[.,]\\d{1,16})?';
const SECONDS =
  '(?:sec(?:onde?s?|s)?(?:\\(s\\))?|seg(?:undos?)?|sek(?:unden)?|secondi|seconden|сек[а-я]*|秒|s)(?![a-z])';
const MILLISECONDS = '(?:milliseconds?|msecs?|[mµ]s|мс|毫秒)(?![a-z])';
const DURATION = `${NUMBER} (?:${MILLISECONDS}|${SECONDS})`;
/** Milliseconds or fractions of a second. After a verb such as "generated", only a server is this precise. */
const PRECISE_DURATION = `(?:${NUMBER} ${MILLISECONDS}|\\d{1,3}[.,]\\d{1,16} ${SECONDS})`;
const MADE =
  'generated|rendered|served|processed|executed|generiert|générée?|generad[ao]|gerad[ao]|generat[ao]|gegenereerd|wygenerowan[aeo]|сгенерирована?';
const PAGE_MADE = `(?:page|seite|página|pagina|страница|query|search) (?:was |wurde )?(?:${MADE}|created|loaded|built|compiled|cached|took|erstellt|aufgebaut|créée|creada|criada|creata|создана)`;
const IN = '(?:by [\\w.-]{1,40} )?(?:in|en|em|w|за)? :?';
const QUERIES =
  '(?:\\.?,? \\(? (?:with|using|mit|avec|con|-|·|\\|)? \\d+ (?:sql |db |database )?(?:quer(?:y|ies)|abfragen|requêtes|consultas))?' +
  `(?:[.,]? [|·-]? (?:using|(?:peak )?memory(?: usage| used)? :?) ${NUMBER} [km]i?b)?`;
const DATE =
  '(?:[a-z]{3,9},? )?(?:\\d{1,4}[-/.]\\d{1,2}[-/.]\\d{1,4}|\\d{1,2} [a-z]{3,9},? \\d{4}|[a-z]{3,9} \\d{1,2},?(?: \\d{4})?)';
const ZONE = '(?:\\.\\d+)?(?: [ap]m)?(?: (?:z|utc|gmt|[a-z]{1,2}[sde]t|[+-]\\d\\d:?\\d\\d)(?![a-z]))?(?: \\d{4})?';
const moment = (clock: string): string => `(?:on|at|:)? (?:${DATE},? (?:at|t)? )?${clock}${ZONE}(?: (?:on )?${DATE})?`;

const hint = phraseFinder(
  `\\d (?:${MILLISECONDS}|${SECONDS})|\\d:\\d\\d|(?:time|zeit) : \\d|\\b(?:ray|request|trace) id`,
);
const renderTimes = phraseFinder(
  [
    `${PAGE_MADE} ${IN} ${DURATION}${QUERIES}`,
    `(?:${MADE}) ${IN} ${PRECISE_DURATION}${QUERIES}`,
    `(?:built|loaded|took) (?:in )?(?:${NUMBER} ${MILLISECONDS}|0[.,]\\d{1,16} ${SECONDS})`,
    `(?:the time now is|it is currently|server time :?|es ist jetzt|aktuelle zeit :) ${moment('\\d{1,2}:\\d\\d(?::\\d\\d)?')}`,
    `\\d+ queries[.,]? (?:in )?${DURATION}`,
    `time : ${PRECISE_DURATION} [|,-] (?:\\d+ queries|queries : \\d+)(?: \\| peak memory usage : ${NUMBER} [km]i?b)?`,
    `page : ${NUMBER} ms template : ${NUMBER} ms`,
    `seite (?:wurde )?in ${DURATION}`,
    `(?:(?:render(?:ing)?|generation|execution|page load|page|parse|query|script) time|ladezeit|temps (?:d['’]exécution|de génération)|tiempo de (?:ejecución|generación)|処理時間|время генерации(?: страницы)?|页面(?:执行|生成|加载)时间|耗时|用时) [:：]? (?:${DURATION}|\\d[.,]\\d{3,16})${QUERIES}`,
    `(?:load|processing) time :? ${PRECISE_DURATION}${QUERIES}`,
    `(?<=results? )(?:\\( ${DURATION} \\)|in ${PRECISE_DURATION})`,
    `${PAGE_MADE} ${moment('\\d{1,2}:\\d\\d(?::\\d\\d)?')}`,
    `(?:generated|rendered|cached) ${moment('\\d{1,2}:\\d\\d:\\d\\d')}`,
    '(?:ray|request|trace) id :? [\\da-f][\\da-f:-]{11,80}',
  ].join('|'),
);

/** Finds what a server says about making the page: how long it took, when it was, or the request's id. */
export function findRenderTimes(text: string): readonly TextRange[] {
  const hints = hint(text);
  return hints.length === 0 ? hints : renderTimes(text);
}
