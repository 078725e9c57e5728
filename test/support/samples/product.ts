export const jsonLd = (data: unknown) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

export function productData(price: number, isInStock = true) {
  const availability = `https://schema.org/${isInStock ? 'InStock' : 'OutOfStock'}`;
  const offers = { '@type': 'Offer', price: price.toFixed(2), priceCurrency: 'EUR', availability };
  return jsonLd({ '@context': 'https://schema.org', '@type': 'Product', name: 'Deck lamp', offers });
}

export function productPage(price: number, isInStock = true, text = '') {
  return `<!doctype html><title>Deck lamp</title>${productData(price, isInStock)}<h1>Deck lamp</h1><p>€${price}<p>${text}`;
}
