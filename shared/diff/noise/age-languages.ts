/** How a language says "9 hours ago". In `phrases`, `#` stands for one or more amounts with their units. */
export interface AgeLanguage {
  /** Every age contains one of these words. Searching for them first saves running the full pattern on most text. */
  readonly hint: string;
  readonly phrases: readonly string[];
  readonly units: string;
  /** Words that stand for an amount, such as "a few". */
  readonly amounts?: string;
  /** Whole ages, such as "just now". */
  readonly moments?: string;
  /** Where "ago" also means "before" or "there are": the words of which one must follow it inside a sentence. */
  readonly followedBy?: string;
}

export const POSTED =
  '(?:posted|updated|published|edited|added|modified|seen|active|committed|commented|opened|publiée?|mis à jour|publicado|actualizado|aktualisiert):? ';
// biome-ignore format: one language a line
export const LANGUAGES: readonly AgeLanguage[] = [
  { hint: 'ago|just now|yesterday|last (?:week|month|year)', phrases: ['(?<!at least (?:\\d+ )?)(?:(?:about|over|almost|nearly|around|(?:less|more) than) )?# ago'], units: 'sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|w(?:ee)?ks?|mo(?:nth|s)?s?|y(?:ea)?rs?|moments?|while|[smhdwy]', amounts: 'an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:a )?few|several|a couple of|half an|\\d\\d?[.,]\\d{1,3}(?= [hdmw])', moments: `just now|(?:seconds|moments) ago|yesterday|(?<=\\x1f|^)last (?:week|month|year)(?=\\x1f|$)|(?<=${POSTED})last (?:week|month|year)` },
  { hint: 'vor|gerade eben|(?:vor)?gestern', phrases: ['vor (?:(?:etwa|über|fast|weniger als|mehr als) )?#(?![a-z]* (?:nach|ab)\\b)'], units: 'sek(?:unden?)?|min(?:uten?)?|stunden?|std|tag(?:en)?|wochen?|monat(?:en)?|jahr(?:en)?', amounts: 'eine[mr]|zwei|drei|wenigen|einigen|ein paar', moments: 'gerade eben|(?:vor)?gestern' },
  { hint: 'il y a|l[\'’]instant|avant-hier', followedBy: 'par|dans|sur|via', phrases: ['il y a (?:(?:environ|moins d[e\'’]|plus d[e\'’]) )?#'], units: 'secondes?|min(?:utes?)?|heures?|jours?|sem(?:aines?)?|mois|ans?|[shj]', amounts: 'une?|deux|trois|quelques', moments: 'à l[\'’]instant|avant-hier' },
  { hint: 'hace|há|atrás|mismo|mesmo|(?:ante)?ayer|(?:ante)?ontem', followedBy: 'por|e[mn]|v[ií]a', phrases: ['(?<!desde )hace (?:(?:más de|menos de|alrededor de|cerca de) )?#', 'há (?:(?:cerca|mais|menos) de )?#', '# atrás'], units: 'seg(?:undos?)?|min(?:utos?)?|horas?|d[ií]as?|semanas?|m[eê]s(?:es)?|a[nñ]os?|momento|[shd]', amounts: 'u[nm]a?|un[oa]s|dos|dois|duas|tr[eê]s|alguns|poucos|media|meia', moments: 'ahora mismo|agora mesmo|(?:ante)?ayer|(?:ante)?ontem' },
  { hint: 'fa|ieri', followedBy: 'da|in|su', phrases: ['(?:circa )?# fa'], units: 'second[oi]|min(?:ut[oi])?|or[ae]|giorn[oi]|settiman[ae]|mes[ei]|ann[oi]', amounts: 'un[a\'’]?|due|tre|poch[ie]|qualche', moments: 'ieri' },
  { hint: 'geleden|zojuist|gisteren', phrases: ['# geleden'], units: 'sec(?:onden?)?|min(?:uut|uten)?|uur|uren|dag(?:en)?|week|weken|maand(?:en)?|jaar|jaren|[ud]', amounts: 'een|één|twee|een paar|enkele', moments: 'zojuist|gisteren' },
  { hint: 'sedan|siden', phrases: ['(?:f[öo]r )?# (?:sedan|siden)'], units: 'sekund(?:er)?|minutt?(?:er)?|timm(?:e|ar)|timer?|dag(?:ar|er?)?|døgn|veck(?:a|or)|u[gk]er?|m[åa]n[ae]d(?:er)?|år', amounts: 'en|ett?' },
  { hint: 'sitten', phrases: ['# sitten'], units: 'sekunti?a?|minuuttia?|tuntia?|päivää?|viikkoa?|kuukau(?:si|tta)|vuo(?:si|tta)', amounts: '' },
  { hint: 'temu|wczoraj', phrases: ['# temu'], units: 'sekund[ęy]?|minut[ęy]?|min|godz(?:in[ęy]?)?|dzień|dni|tydzień|tygodnie?|miesi(?:ące?|ęcy)|rok|lata?', amounts: 'kilka|', moments: 'wczoraj' },
  { hint: 'p[řr]ed', phrases: ['p[řr]ed #'], units: 'sekund(?:ou|ami)|min[uú]t(?:ou|ami)|hodin(?:ou|ami)|dnem|dny|dň(?:om|ami)|týdn(?:em|y)|měsíc(?:em|i)|rokem|lety', amounts: '' },
  { hint: 'назад|тому|только что|вчера', phrases: ['# (?:назад|тому)'], units: '(?:сек|мин|хв|час|год|дн|ден|нед|тиж|мес|міс|лет|рік|рок)[а-яіїь]{0,7}|ч', amounts: 'несколько|пару|', moments: 'только что|вчера' },
  { hint: 'önce', followedBy: 'güncellendi|yayı[mn]landı|eklendi|paylaşıldı|gönderildi', phrases: ['# önce'], units: 'saniye|dakika|dk|sa(?:at)?|gün|hafta|ay|yıl', amounts: 'bir|birkaç' },
  { hint: 'acum', phrases: ['acum #'], units: '(?:de )?(?:secund[ăe]|minute?|or[ăe]|zi(?:le)?|săptămân[ăi]|lun[ăi]|ani?)', amounts: 'o|un' },
  { hint: 'πριν', phrases: ['πριν (?:από )?#'], units: 'δευτερόλεπτ[οα]|λεπτ[όά]|ώρ(?:α|ες)|η?μέρ(?:α|ες)|εβδομάδ(?:α|ες)|μήν(?:α|ες)|έτ(?:ος|η)|χρόν(?:ο|ια)' },
  { hint: 'lalu', phrases: ['# (?:yang )?lalu'], units: 'detik|menit|minit|jam|hari|minggu|bulan|tahun', amounts: 'se' },
  { hint: 'trước', followedBy: 'bởi', phrases: ['# trước'], units: 'giây|phút|giờ|ngày|tuần|tháng|năm' },
  { hint: 'पहले', followedBy: 'अपडेट|प्रकाशित', phrases: ['# पहले'], units: 'सेकंड|मिनट|घंट[ाे]|दिन|सप्ताह|हफ़्ते|माह|महीन[ाे]|वर्ष|साल' },
  { hint: 'perce|órája|napja|hete|hónapja|éve|ezelőtt', phrases: ['#'], units: '(?:másod)?perce|órája|napja|hete|hónapja|éve|(?:(?:másod)?perccel|órával|nappal|héttel|hónappal|évvel) ezelőtt' },
  { hint: 'prije|преди', followedBy: 'от', phrases: ['(?:prije|преди) #'], units: 'sekund[eiu]|minut[aeu]|sat[ai]?|dana?|tjed(?:an|na|ana)|mjesec[ai]?|godin[aeu]|секунд[аи]|минут[аи]|часа?|ден|дни|седмиц[аи]|месеца?|годин[аи]' },
  { hint: 'לפני', followedBy: 'על ידי|מאת', phrases: ['לפני #(?: 1)?'], units: 'שני(?:י?ה|ות)|דק(?:ה|ות)|שע(?:ה|ות|תיים)|יו(?:ם|מיים)|ימים|שבוע(?:ות|יים)?|חודש(?:יי?ם)?|שנ(?:ה|ים|תיים)', amounts: 'שתי|' },
  { hint: 'پیش', phrases: ['# پیش'], units: 'ثانیه|دقیقه|ساعت|روز|هفته|ماه|سال' },
  { hint: 'ที่แล้ว|ที่ผ่านมา', phrases: ['# (?:ที่แล้ว|ที่ผ่านมา)'], units: 'วินาที|นาที|ชั่วโมง|วัน|สัปดาห์|เดือน|ปี' },
  { hint: 'منذ|قبل', followedBy: 'بواسطة', phrases: ['(?:منذ|قبل) #(?: واحدة?)?'], units: 'ثانية|ثانيتين|ثوان[\u064d\u0650ي]?|دقيقة|دقيقتين|دقائق|ساعة|ساعتين|ساعات|يوم(?:ين|ًا|ا)?|أيام|أسبوع(?:ين|ًا)?|أسابيع|شهر(?:ين|ًا)?|أشهر|سنة|سنتين|سنوات', amounts: '' },
];

/** Ages in scripts without spaces. "3日前" (3 days ago) can also start a deadline, so what follows is checked. */
export const UNSPACED = [
  '(?<![\\dの在])(?:約 )?(?:\\d{1,3}|半) (?:秒[钟鐘]?|分[钟鐘]?|時間|个?小[时時]|日|天|週間?|周|[かヶカ个個]月|年)前(?:(?![ぁ-鿿])|(?=に?(?:更新|投稿|公開|[发發][布佈表]|回[复覆]|来自|编辑)))',
  '(?<!\\d)\\d{1,3} (?:초|분|시간|일|주|개월|년) 전(?:(?![가-힣])|(?=에 (?:게시|작성|수정|업데이트)))',
  'たった今|[刚剛][刚剛]|방금 전',
].join('|');

/** Words for "today". They count as ages when they stand alone, before a time of day, or after "posted". */
export const TODAY = "today|heute|aujourd['’]hui|hier|hoy|hoje|oggi|vandaag|dzisiaj|сегодня|[今昨][日天]|오늘|어제";
export const TODAY_AS_DATE = `(?<=${POSTED})(?:${TODAY})|(?<=\\x1f|^\\s{0,80})(?:${TODAY})(?=\\x1f|\\s{0,80}$)|(?:${TODAY})(?=,? (?:at|um|à|a las|às|alle|om|o|в)? \\d\\d?[:h]\\d\\d)`;
