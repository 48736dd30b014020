function main(data) {
  const lines = data.orders.map(o =>
    `#${o.id} ${o.customer_id} (${o.region}) ${o.status.padEnd(9)} ${o.qty} x ${(o.amount / 100).toFixed(2)}`);
  const text = `Orders: ${lines.length}\n${lines.join("\n")}`;
  return {length: text.length, start: text.slice(0, 200)};
}
