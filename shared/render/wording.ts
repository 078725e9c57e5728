// First guesses at what a page says while it waits, and when it has failed. What its requests and timers do decides.

const WAITING = [
  'loading|fetching|retrieving|please wait|one moment|just a (?:moment|sec(?:ond)?)|hang on',
  '(?:\\S+ )?(?:wird|werden) geladen|laden?|lädt|bitte warten|chargement|veuillez patienter|cargando|caricamento',
  'carregando|a carregar|laddar|laster|indlæser|ladataan|ładowanie|načítání|загрузка|yükleniyor',
  '読み込み中|加载中|載入中|로딩 ?중',
].join('|');
const DOTS = '(?:…|\\.{2,})';

/** "Loading", "Fetching the latest…" and "Checking stock...", but neither "Loading dock closed" nor "Coming soon…". */
export const PLACEHOLDER_TEXT = new RegExp(
  `^(?:(?:${WAITING})(?:[.!]?|.{0,60}${DOTS}|.{0,40}please wait\\.?)|(?:check|search|connect|prepar|updat|gett|initiali[sz])ing\\b.{0,50}${DOTS})$`,
  'iu',
);

export const FAILURE_TEXT = new RegExp(
  [
    "(?:could ?n[o'’]t|can ?n?[o'’]t|unable to|failed to|error|problem|trouble)(?: be| while| when)? (?:load|fetch|retriev|connect|reach)",
    '(?:load(?:ing)?|request|fetch|connection) (?:has )?failed|something(?: has)? (?:went|gone) wrong|an? (?:\\w+ )?error (?:has )?occurred',
    'network ?error|application error|^error\\b(?::|\\W*$)|please try again|try again later|(?:temporarily|service) unavailable',
    'nicht geladen werden|fehler beim|ist (?:etwas )?schief ?gelaufen|ein fehler ist|impossible de charger|une erreur',
    'no se (?:pudo|ha podido|pueden?) cargar|error al cargar|impossibile caricare|não foi possível carregar|kon niet',
    'не удалось загрузить|読み込めません|読み込みに失敗|加载失败',
  ].join('|'),
  'iu',
);

export const REFUSED_SIGN_IN =
  /(?:wrong|incorrect|invalid|bad) (?:\S+ (?:or|and) )?(?:password|credentials|login)|password (?:\w+ ){0,3}(?:wrong|incorrect|invalid)|(?:log|sign)[ -]?in failed/i;
