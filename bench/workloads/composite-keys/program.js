function main(data) {
  const totals = new Map();
  for (const o of data.orders) {
    const cell = `${o.region}|${o.status}|${o.date.slice(0, 7)}`;
    totals.set(cell, (totals.get(cell) ?? 0) + o.amount);
  }
  const [best, total] = [...totals].reduce((a, b) => b[1] > a[1] ? b : a);
  return {cells: totals.size, best: best.split("|"), total};
}
