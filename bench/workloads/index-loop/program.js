function main(data) {
  const orders = data.orders, n = orders.length;
  let start = 0, best = 1, bestStart = 0;
  for (let i = 1; i < n; i++) {
    if (orders[i].amount <= orders[i - 1].amount) start = i;
    const length = i - start + 1;
    if (length > best) {
      best = length;
      bestStart = start;
    }
  }
  return {length: best, from: orders[bestStart].id};
}
