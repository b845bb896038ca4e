/** The price of a cart in cents. Shipping is free from 50.00. */
export function total(lines) {
  let goods = 0;
  for (const { cents, quantity } of lines) goods += cents * quantity;
  return goods > 5000 ? goods : goods + 499;
}
