import type { Availability } from './reading.ts';

/** The values of schema.org and Open Graph, without spaces and underscores. */
const STATED: readonly [Availability, RegExp][] = [
  ['out-of-stock', /^(?:outofstock|soldout|discontinued|reserved|oos|unavailable|false)$/],
  ['preorder', /^(?:preorder|presale|pending)$/],
  ['backorder', /^(?:backorder|availablefororder)$/],
  ['in-stock', /^(?:instock|limitedavailability|onlineonly|instoreonly|madetoorder|available|true)$/],
];

/** The first that matches wins, since "not in stock" and "tell me when it is back in stock" hold "in stock". */
const PHRASES: readonly [Availability, RegExp][] = [
  [
    'out-of-stock',
    /out of stock|sold out|(?:not|no longer) (?:in stock|available\W*$)|unavailable\W*$|currently unavailable|\b0 (?:in stock|left|available)|when .{0,20}(?:in stock|available)|ausverkauft|vergriffen|nicht (?:mehr )?(?:auf lager|verfügbar|lieferbar|vorrätig)|épuisé|rupture de stock|indisponible|agotado|sin stock|no disponible|esaurito|non disponibile|esgotado|stoc epuizat|indisponível|uitverkocht|niet (?:op voorraad|leverbaar)|slutsåld|slut i lager|(?:ej|inte) i lager|utsolgt|udsolgt|ikke på lager|niedostępny|brak (?:w magazynie|na stanie)|wyprzedan|vyprodáno|není skladem|elfogyott|tükendi|stokta yok|нет в наличии|немає в наявності|在庫切れ|在庫なし|売り切れ|品切れ|缺货|缺貨|售罄|无货|품절|غير متوفر/i,
  ],
  ['preorder', /pre-?order|vorbestell|précommande|preventa|preordin|予約受付/i],
  ['backorder', /back[ -]?order/i],
  [
    'in-stock',
    /in stock|\b\d+ (?:left|available)\b|^available(?: now)?\W*$|auf lager|lieferbar|vorrätig|sofort (?:verfügbar|versandfertig)|disponibilità immediata|en stock|^disponib[il]+e\W*$|em estoque|în stoc|op voorraad|(?:\bi|på) lager|^dostępny|skladem|raktáron|stokta|в наличии|в наявності|在庫あり|有货|有库存|现货|متوفر/i,
  ],
];

export const BUY_BUTTON =
  /add to (?:cart|bag|basket|trolley)|buy (?:it )?now|in den warenkorb|ajouter au panier|añadir al? (?:carrito|la cesta)|aggiungi al carrello|in winkelwagen|do koszyka|в корзину|カートに|加入购物车/i;

/** What a short line of a page says about the stock. */
export function availabilityIn(text: string): Availability | undefined {
  return PHRASES.find(([, phrase]) => phrase.test(text))?.[0];
}

/** Reads a value such as `https://schema.org/InStock` or `out_of_stock`. */
export function statedAvailability(value = ''): Availability | undefined {
  const name = (value.replace(/\/$/, '').split(/[/:#]/).at(-1) ?? '').toLowerCase().replace(/[\s_-]/g, '');
  return STATED.find(([, names]) => names.test(name))?.[0] ?? availabilityIn(value);
}
