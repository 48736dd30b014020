function main(data) {
  const rows = data.orders
    .filter(o => o.status === "paid")
    .map(o => ({id: o.id, customer: o.customer_id, title: o.title, items: o.items}));
  return {rows: rows.length, length: JSON.stringify({orders: rows}).length};
}
