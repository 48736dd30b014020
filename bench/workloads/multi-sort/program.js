function byRegionDateAmount(a, b) {
  if (a.region !== b.region) return a.region < b.region ? -1 : 1;
  if (a.date !== b.date) return a.date < b.date ? -1 : 1;
  return b.amount - a.amount;
}

function main(data) {
  const ids = data.orders.slice().sort(byRegionDateAmount).map(o => o.id);
  return {first: ids.slice(0, 5), middle: ids[ids.length >> 1], last: ids[ids.length - 1]};
}
