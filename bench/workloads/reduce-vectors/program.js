function main(data) {
  const ids = {}, refunds = [];
  for (const o of data.orders) {
    if (o.status === "refunded") refunds.push(o.id);
    else (ids[o.customer_id] ??= []).push(o.id);
  }
  return {
    refunds: refunds.length,
    longest: Math.max(...Object.values(ids).map(v => v.length)),
    sample: ids[data.customers[0].id],
  };
}
