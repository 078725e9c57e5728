import { SEAM } from '../../page/block.ts';
import { splice } from '../../page/splice.ts';
import { type Found, phraseFinder } from './phrase.ts';

/** How a language says "9 hours ago". In `say`, `#` is one or more amounts with their units. */
interface Language {
  /** Every age has one of these words, so a quick look for them spares most text the full pattern. */
  readonly hint: string;
  readonly say: readonly string[];
  readonly units: string;
  /** Words that stand for an amount, such as "a few". */
  readonly amounts?: string;
  /** Whole ages, such as "just now". */
  readonly moments?: string;
  /**
   * Its "ago" also means "before" or "there are", so inside a sentence it is an age only when one of these follows.
   */
  readonly goesOn?: string;
}

// biome-ignore format: one language a line
const LANGUAGES: readonly Language[] = [
  { hint: 'ago|just now|yesterday|today|last', say: ['(?<!at least (?:\\d+ )?)(?:(?:about|over|almost|nearly|around|(?:less|more) than) )?# ago'], units: 'sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|w(?:ee)?ks?|mo(?:nth|s)?s?|y(?:ea)?rs?|moments?|[smhdwy]', amounts: 'an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:a )?few|several|a couple of|half an', moments: 'just now|(?:seconds|moments) ago|yesterday|(?<=\\x1f|^)last (?:week|month|year)(?=\\x1f|$)|(?<=(?:posted|updated|published|edited|added|modified|seen|active|committed|commented):? )(?:today|last (?:week|month|year))' },
  { hint: 'vor|gerade eben|(?:vor)?gestern', say: ['vor (?:(?:etwa|über|fast|weniger als|mehr als) )?#'], units: 'sek(?:unden?)?|min(?:uten?)?|stunden?|std|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?', amounts: 'eine[mr]|zwei|drei|wenigen|einigen|ein paar', moments: 'gerade eben|(?:vor)?gestern' },
  { hint: 'il y a|instant|avant-hier', goesOn: 'par|dans|sur|via', say: ['il y a (?:(?:environ|moins d[e\'’]|plus d[e\'’]) )?#'], units: 'secondes?|min(?:utes?)?|heures?|jours?|sem(?:aines?)?|mois|ans?|[shj]', amounts: 'une?|deux|trois|quelques', moments: 'à l[\'’]instant|avant-hier' },
  { hint: 'hace|há|atrás|mismo|mesmo|(?:ante)?ayer|(?:ante)?ontem', goesOn: 'por|e[mn]|v[ií]a', say: ['hace (?:(?:más de|menos de|alrededor de|cerca de) )?#', 'há (?:(?:cerca|mais|menos) de )?#', '# atrás'], units: 'seg(?:undos?)?|min(?:utos?)?|horas?|d[ií]as?|semanas?|m[eê]s(?:es)?|a[nñ]os?|momento|[shd]', amounts: 'u[nm]a?|un[oa]s|dos|dois|duas|tr[eê]s|alguns|poucos', moments: 'ahora mismo|agora mesmo|(?:ante)?ayer|(?:ante)?ontem' },
  { hint: 'fa|ieri', goesOn: 'da|in|su', say: ['# fa'], units: 'second[oi]|min(?:ut[oi])?|or[ae]|giorn[oi]|settiman[ae]|mes[ei]|ann[oi]', amounts: 'un[a\'’]?|due|tre|poch[ie]|qualche', moments: 'ieri' },
  { hint: 'geleden|zojuist|gisteren', say: ['# geleden'], units: 'sec(?:onden?)?|min(?:uut|uten)?|uur|uren|dag(?:en)?|week|weken|maand(?:en)?|jaar|jaren', amounts: 'een|één|twee|een paar|enkele', moments: 'zojuist|gisteren' },
  { hint: 'sedan|siden', say: ['(?:f[öo]r )?# (?:sedan|siden)'], units: 'sekund(?:er)?|minutt?(?:er)?|timm(?:e|ar)|timer?|dag(?:ar|er?)?|døgn|veck(?:a|or)|u[gk]er?|m[åa]n[ae]d(?:er)?|år', amounts: 'en|ett?' },
  { hint: 'sitten', say: ['# sitten'], units: 'sekunti?a?|minuuttia?|tuntia?|päivää?|viikkoa?|kuukau(?:si|tta)|vuo(?:si|tta)' },
  { hint: 'temu|wczoraj', say: ['# temu'], units: 'sekund[ęy]?|minut[ęy]?|min|godz(?:in[ęy]?)?|dzień|dni|tydzień|tygodnie?|miesi(?:ące?|ęcy)|rok|lata?', amounts: 'kilka|', moments: 'wczoraj' },
  { hint: 'p[řr]ed', say: ['p[řr]ed #'], units: 'sekund(?:ou|ami)|min[uú]t(?:ou|ami)|hodin(?:ou|ami)|dnem|dny|dň(?:om|ami)|týdn(?:em|y)|měsíc(?:em|i)|rokem|lety', amounts: '' },
  { hint: 'назад|тому|только что|вчера', say: ['# (?:назад|тому)'], units: '(?:сек|мин|хв|час|год|дн|ден|нед|тиж|мес|міс|лет|рік|рок)[а-яіїь]{0,7}|ч', amounts: 'несколько|пару|', moments: 'только что|вчера' },
  { hint: 'önce', goesOn: 'güncellendi|yayı[mn]landı|eklendi|paylaşıldı|gönderildi', say: ['# önce'], units: 'saniye|dakika|dk|saat|gün|hafta|ay|yıl', amounts: 'bir|birkaç' },
  { hint: 'acum', say: ['acum #'], units: '(?:de )?(?:secund[ăe]|minute?|or[ăe]|zi(?:le)?|săptămân[ăi]|lun[ăi]|ani?)', amounts: 'o|un' },
  { hint: 'πριν', say: ['πριν (?:από )?#'], units: 'δευτερόλεπτ[οα]|λεπτ[όά]|ώρ(?:α|ες)|η?μέρ(?:α|ες)|εβδομάδ(?:α|ες)|μήν(?:α|ες)|έτ(?:ος|η)|χρόν(?:ο|ια)' },
  { hint: 'lalu', say: ['# (?:yang )?lalu'], units: 'detik|menit|minit|jam|hari|minggu|bulan|tahun' },
  { hint: 'trước', goesOn: 'bởi', say: ['# trước'], units: 'giây|phút|giờ|ngày|tuần|tháng|năm' },
  { hint: 'पहले', goesOn: 'अपडेट|प्रकाशित', say: ['# पहले'], units: 'सेकंड|मिनट|घंट[ाे]|दिन|सप्ताह|हफ़्ते|माह|महीन[ाे]|वर्ष|साल' },
  { hint: 'منذ|قبل', goesOn: 'بواسطة', say: ['(?:منذ|قبل) #(?: واحدة?)?'], units: 'ثانية|ثانيتين|ثوان[\u064d\u0650ي]?|دقيقة|دقيقتين|دقائق|ساعة|ساعتين|ساعات|يوم(?:ين|ًا|ا)?|أيام|أسبوع(?:ين|ًا)?|أسابيع|شهر(?:ين|ًا)?|أشهر|سنة|سنتين|سنوات', amounts: '' },
];

/** In these scripts no space ends a word, and "3日前" may go on to be a deadline. */
const UNSPACED = [
  '(?<![\\dの在])(?:\\d{1,3}|半) (?:秒[钟鐘]?|分[钟鐘]?|時間|个?小[时時]|日|天|週間?|周|[かヶカ个個]月|年)前(?:(?![ぁ-鿿])|(?=に?(?:更新|投稿|公開|[发發][布佈表]|回[复覆]|来自|编辑)))',
  '(?<!\\d)\\d{1,3} (?:초|분|시간|일|주|개월|년) 전(?![가-힣])',
  'たった今|[刚剛][刚剛]|방금 전',
].join('|');
const AMOUNT = '[\\d٠-٩]{1,3}\\+?';
const LETTER = 'a-zà-ɏа-яі';

function pattern({ say, units, amounts, moments, goesOn }: Language): string {
  const part = `(?:${AMOUNT}${amounts === undefined ? '' : `|${amounts}`}) (?:${units})\\.?`;
  // "1 hour 5 minutes ago" is one age, but in "cable 5m 2 hours ago" the first amount is news.
  const larger = `(?:\\d{1,3}\\s?(?:[ywdh]|(?:year|month|week|day|hour|hr)s?)\\s|${part}(?:,|,?\\s(?:and|und|et|y|e))\\s)`;
  const ending =
    goesOn === undefined ? '' : `(?!\\s[${LETTER}\\u0600-\\u097f\\u1e00-\\u1eff])|(?=\\s(?:${goesOn})(?![${LETTER}]))`;
  const ages = say.map((phrase) => `${phrase.replace('#', `${larger}{0,2}${part}`)}(?!\\.?[${LETTER}])(?:${ending})`);
  return [...ages, moments ?? []].flat().join('|');
}

const WORD_HINTS = LANGUAGES.map(({ hint }) => hint).join('|');
const CJK_HINT = '前|전|今|刚|剛';
const wholeWords = (words: string): string => `(?<![a-z])(?:${words})(?![a-z])`;
const anyHint = phraseFinder(`(?:${WORD_HINTS})(?![a-z])|${CJK_HINT}`);
const RULES = [
  ...LANGUAGES.map((language) => ({
    hint: phraseFinder(wholeWords(language.hint)),
    ages: phraseFinder(`(?<![${LETTER}\\d])(?<!\\d[.,])(?:${pattern(language)})(?![${LETTER}])`),
  })),
  { hint: phraseFinder(CJK_HINT), ages: phraseFinder(UNSPACED) },
];

/** Where the text says how long ago something was. `parts` tell where its elements meet, which ends a sentence. */
export function findAges(text: string, parts: readonly Found[] = []): readonly Found[] {
  const hints = anyHint(text);
  if (hints.length === 0) return hints;
  const blanks = parts.flatMap(({ start }) => [start - 1, start].filter((at) => /\s/.test(text.charAt(at))));
  const seamed = splice(
    text,
    blanks.map((at) => ({ start: at, end: at + 1, text: SEAM })),
  );
  return RULES.flatMap(({ hint, ages }) => (hint(text).length > 0 ? ages(seamed) : []));
}

const UNITS = LANGUAGES.map(({ units }) => units).join('|');
const relative = phraseFinder(
  `^ (?:(?:in|dans|en|em|tra|over) )?(?:(?:${AMOUNT}|an?) (?:${UNITS})\\.? )+$|^ (?:(?:this|last|next) [a-z]+|now|today|tonight|tomorrow|heute|aujourd['’]hui|hier|hoy|hoje|oggi|vandaag|(?:mon|tues|wednes|thurs|fri|satur|sun)day) $`,
);

/** Whether the whole text is a time told from now, such as `2h`, `in 3 days` or `this morning`. */
export function isRelativeTime(text: string): boolean {
  return text.length < 60 && relative(text).length > 0;
}
