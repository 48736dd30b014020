function main(data) {
  const prices = data.orders.map(o => o.amount / 100 / o.qty);
  const mean = prices.reduce((sum, p) => sum + p, 0) / prices.length;
  const variance = prices.reduce((sum, p) => sum + (p - mean) * (p - mean), 0) / prices.length;
  const deviation = Math.sqrt(variance);
  return {mean, variance, outliers: prices.filter(p => Math.abs(p - mean) > 2 * deviation).length};
}
