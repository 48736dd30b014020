function main(data) {
  const defaults = {currency: "EUR", source: "shop"};
  const records = data.orders.map(({log, items, title, ...o}) =>
    ({...defaults, ...o, total: o.amount * o.qty, lines: items.length}));
  const summaries = records.map(r => ({id: r.id, total: r.total, currency: r.currency}));
  return {
    total: summaries.reduce((sum, s) => sum + s.total, 0),
    record: records[records.length - 1],
    summary: summaries[summaries.length - 1],
  };
}
