function main(data) {
  const amounts = data.orders.map(o => o.amount), sums = [];
  for (let i = 0; i + 7 <= amounts.length; i++) {
    let sum = 0;
    for (let j = i; j < i + 7; j++) sum += amounts[j];
    sums.push(sum);
  }
  let total = 0;
  const running = amounts.map(a => total += a);
  const half = Math.floor(total / 2);
  return {windows: sums.length, best: Math.max(...sums), halfway: running.findIndex(t => t >= half)};
}
